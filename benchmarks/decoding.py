"""How often a list of names in an older encoding is read right.

    python benchmarks/decoding.py [SEED]

The lists have 5, 30 or 300 rows. All their names are of the language, or a tenth, or only one, and the rest English.
"""

import random
import sys
from collections import defaultdict
from itertools import product
from statistics import mean

from faker import Faker

from disambig.sheets.encodings import detect, readings

WESTERN = ["de_DE", "fr_FR", "es_ES", "pt_BR", "it_IT", "nl_NL", "sv_SE", "da_DK", "fi_FI", "no_NO"]
CENTRAL = ["pl_PL", "cs_CZ", "hu_HU", "hr_HR"]
LANGUAGES = {
    "cp1252": WESTERN,
    "mac_roman": WESTERN[:4],
    "cp1250": CENTRAL,
    "iso8859-2": CENTRAL,
    "cp1251": ["ru_RU", "uk_UA"],
    "koi8-r": ["ru_RU"],
    "cp1253": ["el_GR"],
    "cp1254": ["tr_TR"],
    "cp1255": ["he_IL"],
    "cp1256": ["ar_AA"],
    "cp1257": ["lt_LT", "lv_LV"],
    "cp874": ["th_TH"],
    "gb18030": ["zh_CN"],
    "cp950": ["zh_TW"],
    "cp932": ["ja_JP"],
    "euc_jp": ["ja_JP"],
    "cp949": ["ko_KR"],
}


def name(faker):
    return random.choice(["{0} {1}", "{1}, {0}"]).format(faker.first_name(), faker.last_name())


def listed(native, english, encoding, rows, share, repeats):
    """A file with at least one name that is not ASCII."""
    names = [name(native if random.random() < share else english) for _ in range(rows // repeats)]
    names = random.choices(names, k=rows)
    while (accented := name(native)).isascii() or b"?" in accented.encode(encoding, "replace"):
        pass
    names[random.randrange(rows)] = accented
    lines = ["Name;No;Date", *(f"{one};{at};{at % 28 + 1}.01.2024" for at, one in enumerate(names))]
    return "\r\n".join(lines).encode(encoding, "replace")


def main(seed):
    random.seed(seed)
    Faker.seed(seed)
    english, results = Faker("en_GB"), defaultdict(list)
    for encoding, languages in LANGUAGES.items():
        for native, *shape, _ in product(map(Faker, languages), (5, 30, 300), (1, 0.1, 0), (1, 5), range(3)):
            data = listed(native, english, encoding, *shape)
            first = detect(data)[0]
            offered = [first, *(one for one, _ in readings(data, 3, 0))]
            right = [data.decode(one, "replace") == data.decode(encoding) for one in offered]
            for group in {encoding, encoding if encoding == "cp1252" else "all but cp1252"}:
                results[group].append((right[0], any(right)))
    print("| encoding | lists | read right | among the three offered |\n| --- | --- | --- | --- |")
    for group in [*LANGUAGES, "all but cp1252"]:
        first, offered = zip(*results[group], strict=True)
        print(f"| {group} | {len(first):,} | {mean(first):.1%} | {mean(offered):.1%} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
