"""Rebuild the list of given names that only men, or only women, bear. The sources are those of the word lists.

pip install faker names
python scripts/build_sexes.py
"""

import textwrap
from pathlib import Path

from build_word_lists import census, name_shares

FILE = Path(__file__).parent.parent / "disambig/engine/lexicon/words/sexes.txt"
HEADER = "# Given names by sex, from scripts/build_sexes.py. For the sources, see lexicon/words/NOTICE.txt."
LEAST_SHARE = 1e-4
LEAST_RATIO = 50

if __name__ == "__main__":
    men, women = (name_shares(f"^first_.*names_{sex}$", census(f"dist.{sex}.first")) for sex in ("male", "female"))
    lines = [HEADER]
    for sex, ours, theirs in (("m", men, women), ("f", women, men)):
        names = sorted(name for name, share in ours.items() if share > max(LEAST_SHARE, LEAST_RATIO * theirs[name]))
        lines += [f"{sex} {line}" for line in textwrap.wrap(" ".join(name for name in names if len(name) > 2), 118)]
    FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")
