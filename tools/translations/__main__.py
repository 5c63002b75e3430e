"""Writes src/compiler/kb/translations.toml from the message catalogues of glibc and bash.

It takes only the messages that src/compiler/kb/translating.toml lists. Translators reword messages,
and clusters run old systems, so give it the catalogues of several versions.
"""

import argparse
import gettext
import json
import re
import sys
import tomllib
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "src/compiler/kb"
LOCALES = ["de", "es", "fr", "it", "ja", "ko", "pl", "pt_BR", "ru", "sv", "zh_CN", "zh_TW"]

HEADER = """\
# Written by tools/translations. Do not edit it.
#
# These messages are quoted from the catalogues of the GNU C Library (LGPL-2.1-or-later) and of GNU
# Bash (GPL-3.0-or-later), so that they can be recognised in logs. They are the work of the
# Translation Project's teams, and copyright of the Free Software Foundation and the translators.
#
# Locales: {locales}
# Versions: {versions}
"""

# bash prints a line's number in three ways. Each is written here as the whole that the log shows,
# with `{}` for the translated part. See error.c, builtins/common.c and jobs.c in its source.
LINE_LABEL = "%s: line %d: "
LINE_LABEL_PARTS = {" line ": "%s:{}%d: ", "line %d: ": "%s: {}", LINE_LABEL: "{}"}

CONVERSION = re.compile(r"%([0-9]+\$)?([a-z])")


def read_catalogues(folders: list[Path], name: str) -> list[gettext.GNUTranslations]:
    """Returns the catalogues of this name, for each locale and folder that has one."""
    catalogues = []
    for locale in LOCALES:
        for folder in folders:
            path = folder / locale / "LC_MESSAGES" / f"{name}.mo"
            if path.exists():
                with path.open("rb") as file:
                    catalogues.append(gettext.GNUTranslations(file))
    return catalogues


def keeps_the_order(message: str, translation: str) -> bool:
    """Tells whether a translation prints the same arguments as its message, in the same order."""
    conversions = CONVERSION.findall(translation)
    for number, (position, _) in enumerate(conversions, start=1):
        if position not in ("", f"{number}$"):
            return False
    return [kind for _, kind in conversions] == [kind for _, kind in CONVERSION.findall(message)]


def translations_of(message: str, catalogues: list[gettext.GNUTranslations]) -> list[str]:
    """Returns the different translations of a message, with `%1$s` written as `%s`."""
    parts = LINE_LABEL_PARTS if message == LINE_LABEL else {message: "{}"}
    found = []
    for catalogue in catalogues:
        for part, whole in parts.items():
            translation = whole.format(catalogue.gettext(part))
            if not keeps_the_order(message, translation):
                print(f"left out, as its arguments differ: {translation!r}", file=sys.stderr)
                continue
            translation = CONVERSION.sub(r"%\2", translation)
            if translation != message and translation not in found:
                found.append(translation)
    return found


def quoted(text: str) -> str:
    """Returns a text as a string of TOML, with its no-break spaces made visible."""
    return json.dumps(text, ensure_ascii=False).replace("\xa0", "\\u00a0")


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/translations", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders like /usr/share/locale")
    parser.add_argument("--versions", required=True, help="the versions that they are from")
    arguments = parser.parse_args()

    wanted = tomllib.loads((FOLDER / "translating.toml").read_text(encoding="utf-8"))
    table = {}
    for group in wanted["groups"]:
        catalogues = read_catalogues(arguments.folders, group["catalogue"])
        for message in group["messages"]:
            table[message] = translations_of(message, catalogues)
            if not table[message]:
                sys.exit(f"no {group['catalogue']}.mo in these folders translates {message!r}")

    lines = [HEADER.format(locales=", ".join(LOCALES), versions=arguments.versions)]
    for message, translations in table.items():
        lines.append(f"{quoted(message)} = [")
        lines.extend(f"    {quoted(translation)}," for translation in translations)
        lines.append("]")
    (FOLDER / "translations.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
