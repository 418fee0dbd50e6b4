"""The strings to translate. `python -m tests.catalogue` brings the .po files up to date."""

from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

ROOT = Path(__file__).parent.parent
CATALOGUES = sorted((ROOT / "resources" / "locale").glob("*.po"))
MARKERS = {"_": None, "N_": None, "NC_": ((1, "c"), 2)}
SOURCES = [("**.py", "python"), ("**.jinja", "jinja2.ext:babel_extract")]


def marked_strings():
    """Each marked (context, text), with the first module that has it."""
    found = {}
    for module, _line, text, _notes, context in extract_from_dir(
        ROOT / "perceptron_gui", SOURCES, {"**.jinja": {"silent": "false"}}, keywords=MARKERS
    ):
        found.setdefault((context, text), module)
    return found


def translations(path):
    return {(entry.msgctxt, entry.msgid): entry.msgstr for entry in polib.pofile(str(path))}


if __name__ == "__main__":
    for path in CATALOGUES:
        catalogue, known = polib.pofile(str(path), wrapwidth=0), translations(path)
        catalogue[:] = [
            polib.POEntry(
                msgctxt=context,
                msgid=text,
                msgstr=known.get((context, text), ""),
                occurrences=[(module, "")],
            )
            for (context, text), module in marked_strings().items()
        ]
        catalogue.save()
        print(f"{path.name}: {len(catalogue.untranslated_entries())} to translate")
