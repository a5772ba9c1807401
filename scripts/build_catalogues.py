"""Rebuild the generator's name catalogues in disambig/evaluation/names/ from Faker's locale lists (MIT licence).

pip install faker
python scripts/build_catalogues.py
"""

import importlib
import random
import re
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "disambig/evaluation/names"
ENGLISH = "en en_US en_GB en_IE en_NZ"
OTHER = (
    "az_AZ cs_CZ da_DK de_DE el_GR en_IN en_KE es_ES et_EE fi_FI fr_FR hr_HR hu_HU id_ID it_IT lv_LV nl_NL no_NO "
    "pt_BR ro_RO ru_RU sl_SI sv_SE sw tr_TR uz_UZ yo_NG zu_ZA"
)
ONE_WORD = re.compile(r"[^\W\d_]{2,}")


def names(locales: str, kind: str, each: int) -> list[str]:
    chosen: set[str] = set()
    for locale in locales.split():
        provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
        listed = sorted({name for name in getattr(provider, f"{kind}_names") if ONE_WORD.fullmatch(name)})
        listed = [name for name in listed if name.istitle()]
        chosen.update(random.Random(0).sample(listed, min(each, len(listed))))
    return sorted(chosen)


if __name__ == "__main__":
    for catalogue, locales, each in (("english", ENGLISH, 2500), ("international", OTHER, 150)):
        for kind in ("first", "last"):
            (FOLDER / f"{catalogue}-{kind}.txt").write_text("\n".join(names(locales, kind, each)) + "\n", "utf-8")
