# shellcheck shell=bash
# What the tests on the lab's Slurm share.

TRUNCATED='Message from rank 3 and tag 7 truncated; 800 bytes received but buffer size is 400'
export FAIL="echo '$TRUNCATED' >&2; exit 3"
export DIAGNOSED='^faultbook: .*mpi-message-truncated'
failures=0

# documented PAGE TEXT: the first block of shell code on that page that holds the text.
documented() {
    awk -v text="$2" '
        /^```sh$/ { inside = 1; block = ""; next }
        /^```$/ { if (inside && index(block, text)) { printf "%s", block; found = 1; exit } inside = 0 }
        inside { block = block $0 "\n" }
        END { exit !found }' "$ROOT/docs/$1"
}

# Adds three users and installs the program, in the lab's own mount namespace, and enters the folder of "tester".
enter_home() {
    local file
    {
        cat /etc/passwd
        printf '%s:x:%s:54321::/nonexistent:/bin/bash\n' tester 54321 second 54322 third 54323
    } >"$LAB_STATE/passwd"
    { cat /etc/group && printf 'tester:x:54321:\nproject:x:54322:tester\n'; } >"$LAB_STATE/group"
    for file in passwd group; do mount --bind "$LAB_STATE/$file" "/etc/$file" || exit; done
    mount --bind "$WORK/bin" /usr/local/bin || exit
    export PATH=/usr/local/bin:/usr/bin:/bin
    chmod 755 "$(dirname "$LAB_STATE")"
    install -d -o tester -g tester "$WORK/$1" && cd "$WORK/$1" || exit
}

# Runs a command as "tester", or as the user in $AS.
as_user() { setpriv --reuid "${AS:-tester}" --regid tester --init-groups "$@"; }

# submit SCRIPT [OPTION...]: prints the job's id.
submit() { printf '#!/bin/bash\n%s\n' "$1" | as_user sbatch --parsable "${@:2}"; }

# Leaves squeue only when its epilog has ended.
is_gone() { [[ -z $(squeue --noheader --jobs="$1") ]]; }

# The same as submit, but waits for the job.
run_job() {
    local id
    id=$(submit "$@") && wait_until is_gone "$id" && echo "$id"
}

# A limit is at least a minute, so the job's end is brought forward. Slurm notices within 30 s.
submit_out_of_time() {
    local id
    id=$(submit "$1"$'\necho started; srun sleep 600' --time=1) && wait_until grep -qs started "slurm-$id.out" &&
        scontrol update JobId="$id" EndTime=now+2 && echo "$id"
}

# Whether a job's record still lacks its folder, without which its output cannot be found.
lacks_a_folder() {
    local folders
    folders=$(sacct --noheader --allusers --allocations --parsable2 --starttime=now-1hours --format=JobID,WorkDir)
    grep -q '|$' <<<"$folders"
}

# Whether the accounting has the whole record of every job that is not waiting.
is_accounted() {
    [[ -z $(squeue --noheader --states=running,completing) ]] &&
        [[ $(sacct --noheader --allusers --starttime=now-1hours --format=State) != *RUNNING* ]] &&
        [[ $(sdiag) == *"DBD Agent queue size: 0"* ]] &&
        ! lacks_a_folder
}

# check NAME COMMAND...
check() {
    if "${@:2}"; then
        echo "ok    $1"
    else
        echo "FAIL  $1"
        failures=$((failures + 1))
    fi
}

# count NUMBER REGEX FILE: that many lines match.
count() {
    local text
    text=$(tail -c 100000 "$3" | tr -d '\0') && [[ -e $3 && $(grep -Ec -- "$2" <<<"$text") == "$1" ]] && return
    echo "expected $1 of /$2/ in $3:" && tail -n 40 <<<"$text"
    return 1
}

ends_with_diagnosis() { count 1 "$DIAGNOSED" "$1" && count 1 '^faultbook:' <(tail -n 1 "$1"); }

finish() { exit $((failures > 0)); }
