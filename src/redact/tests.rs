use proptest::prelude::*;

use super::redactor::Redactor;

fn masked(text: &str) -> String {
    let mut redactor = Redactor::default();
    redactor.learn(text);
    redactor.mask(text)
}

#[test]
fn what_is_private_is_masked() {
    for (text, expected) in [
        (
            "[alder:4242] lost birch07; alder stops",
            "[host1:4242] lost host2; host1 stops",
        ),
        ("[0123456789ab:00007] stops", "[host1:00007] stops"),
        ("[proxy:0:0@my-laptop] stops", "[proxy:0:0@host1] stops"),
        (
            "[n7.hpc.example.edu:mpi_rank_3] n7 stops",
            "[host1:mpi_rank_3] host1 stops",
        ),
        (
            "[Rank 1] [nid000123] on rack-3-7, r1i0n3",
            "[Rank 1] [host1] on host2, host3",
        ),
        (
            "nodes tux[01-04,07] are down",
            "nodes host1[01-04,07] are down",
        ),
        (
            "cannot open /gpfs/projects/someone/run/in.dat: no",
            "cannot open /gpfs/.../in.dat: no",
        ),
        ("/home/someone and someone_job", "/home/user and user_job"),
        (
            "/dev/shm/ompi.tux042.1 on tux042",
            "/dev/shm/ompi.host1.1 on host1",
        ),
        ("/tmp/ompi.alder.1000/1/pool.alder", "/tmp/.../pool.host1"),
        ("job 5 for user someone", "job 5 for user user"),
        (
            "ask some.one@example.edu or some.one at example.edu",
            "ask user@example.org or user@example.org",
        ),
        (
            "to 198.51.100.7:22, fe80::1:2 or 02:00:00:aa:bb:cc",
            "to 192.0.2.1:22, 2001:db8::1 or 00:00:5e:00:53:00",
        ),
        (
            "+1 202 555 0143, (202) 555-0143, 202-555-0143",
            "(phone), (phone), (phone)",
        ),
        (
            "Tel.: 020 7946 0143 or +44 (0)20 7946 0143",
            "Tel.: (phone) or (phone)",
        ),
    ] {
        assert_eq!(masked(text), expected);
    }
}

/// Texts with `@@` in the place of a password.
const PASSWORD_PLACES: [&str; 17] = [
    "AWS_SECRET_ACCESS_KEY=@@ python a.py",
    "+ export HF_TOKEN=@@",
    "MYSQL_PWD=@@",
    "connect(password=@@)",
    "aws_secret_access_key = @@",
    "app --db-password @@ --verbose",
    "app --hf-token=@@",
    "Command '['app', '--api-key', @@]' failed",
    "Password: @@",
    "ftp://user:@@@example.org/a",
    "GET /a?b=1&access_token=@@&c=2",
    "Authorization: Basic @@",
    "sshpass -p @@ ssh",
    "docker login -u user -p @@",
    "mysql -h db -p@@ results",
    "curl -s -u user:@@",
    "-----BEGIN OPENSSH PRIVATE KEY-----@@-----END OPENSSH PRIVATE KEY-----",
];

#[test]
fn a_password_is_masked_by_its_place() {
    for place in PASSWORD_PLACES {
        for password in ["tiger", "Tiger/9+x", "t!g@r#9"] {
            let text = place.replacen("@@", password, 1);
            assert_eq!(masked(&text), place.replacen("@@", "(secret)", 1));
        }
    }
    assert_eq!(
        masked(r#"{"apiKey": "a b", 'password': 'c'} PASSWORD="d e""#),
        r#"{"apiKey": (secret), 'password': (secret)} PASSWORD=(secret)"#
    );
}

#[test]
fn a_token_is_masked_by_its_form() {
    // The tokens are put together here, so that no scanner of repositories takes them for real.
    let random = "A1b2".repeat(14);
    let starts = "hf_ hf_oauth_ api_org_ ghp_ ghs_ github_pat_11_ glpat- xoxb-1- sk-proj- \
                  pypi-AgE eyJhbGciOiJ.";
    let mut tokens: Vec<String> = starts
        .split(' ')
        .map(|start| [start, &random].concat())
        .collect();
    tokens.push(format!("AKIA{}", "A1".repeat(8)));
    for token in tokens {
        let text = format!("bad '{token}' in /data/project/{token}/a.txt");
        assert_eq!(
            masked(&text),
            "bad '(secret)' in /data/project/(secret)/a.txt"
        );
    }
    assert_eq!(
        masked(&format!("3: {random}{}", &random[..8])),
        "3: (secret)"
    );
}

#[test]
fn a_password_is_also_masked_where_it_stands_without_its_name() {
    let mut redactor = Redactor::default();
    redactor.learn("login --password 'Tiger 99' with password=password");
    assert_eq!(
        redactor.mask("Tiger 99 is the wrong password"),
        "(secret) is the wrong password"
    );
}

#[test]
fn the_folders_of_a_windows_user_are_masked() {
    for (text, expected) in [
        (
            r#"File "C:\Users\Zoë Exämple\My Runs\a.py", line 3"#,
            r#"File "C:\Users\...\a.py", line 3"#,
        ),
        (r"'D:\\Users\\zoe\\a.py'", r"'D:\\Users\\user\\a.py'"),
        (r"C:\Users\zoe is full, zoe", r"C:\Users\user is full, user"),
        (r"in C:\Users\Zoë Exämple", r"in C:\Users\user"),
    ] {
        assert_eq!(masked(text), expected);
    }
}

#[test]
fn a_messages_own_words_stay() {
    for text in [
        "Requested node configuration is not available",
        "CPU count per node can not be satisfied",
        "unable to get host address (Connection timed out)",
        "[btl_tcp_endpoint.c:796:mca_btl_tcp_endpoint_complete_connect] [socket.cc:12] failed",
        "User defined signal 2 in user code",
        "int32 overflow on mlx5_0 (gfx906, x86-64) in domain d01, reading water.com",
        "/lib64/libstdc++.so.6: Input/output error in ../src/io/read.c",
        "+1.25000000E+08 +2.5 12.5 at 2026-01-31 10:20:30, std::bad_alloc",
        "syntax error near unexpected token `(' (error token is \"08\")",
        "max_tokens=512, pad_token = tokenizer.eos_token, use_auth_token=True",
        "PYTHONPATH=",
        "/etc/passwd: Permission denied (publickey,password).",
        "argument --token: expected one argument, or HF_TOKEN=$HF_TOKEN",
        "if password == other: see hf_hub_download and task-0123456789abcdef0123456789abcdef",
    ] {
        assert_eq!(masked(text), text);
    }
}

#[test]
fn people_are_learnt_from_the_parts_of_a_letter() {
    for letter in [
        "From: \"Exämple, Zoë\" <z@example.edu>",
        "From: z at example.edu (Zoë Exämple)",
        "Zoë Exämple z at example.edu",
        "> On 3 May 2026, at 10:02, Zoë Exämple wrote:",
        "Dear Zoë Exämple,",
        "> Kind regards,\n>\n> Zoë Exämple",
        "-- \nDr. Zoë Exämple, Physics",
    ] {
        let mut redactor = Redactor::default();
        redactor.learn(letter);
        assert_eq!(
            redactor.mask("seat held by Zoë Exämple"),
            "seat held by user user",
            "{letter}"
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn no_surroundings_keep_a_known_name_in(
        before in "[a-cé0-9/@:._ -]{0,20}",
        after in "[a-cé0-9/@:._ -]{0,20}",
        joint in "[/ _.-]",
    ) {
        let mut redactor = Redactor::default();
        redactor.learn_user("someone");
        let masked = redactor.mask(&format!("{before}{joint}someone{joint}{after}"));
        prop_assert!(!masked.contains("someone"), "{}", masked);
    }
}

/// Every action is masked, so an example in one must not look like a user's own path or name.
#[test]
fn masking_leaves_the_built_in_actions_as_they_are() {
    let mut changed = Vec::new();
    for rule in crate::pack::Pack::builtin().file.rules {
        let own_actions = rule
            .signatures
            .iter()
            .flat_map(|signature| &signature.action);
        for action in own_actions.chain([&rule.action]) {
            let mut redactor = Redactor::default();
            redactor.learn_secrets_and_people(action);
            let masked = redactor.mask(action);
            // An action with a hole is only a template.
            if !action.contains('{') && masked != *action {
                changed.push(format!("{}: {masked}", rule.id));
            }
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}
