"""How well names are found, with weights that were not fitted on what is scored. Prints Markdown.

    python benchmarks/mentions.py DATA_DIR

It fits the tagger once without each language, and once without half of the rows of each dataset. That takes about
three quarters of an hour.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parent.parent))

from papers import print_table

from disambig.engine.constraints import Constraints
from disambig.engine.mentions import mentions_of, read_tables
from disambig.evaluation.comparison import compare
from disambig.evaluation.folders import read_rows, read_truth
from disambig.evaluation.scores import score
from disambig.evaluation.truth import FIRST_ROW, Label, Truth
from disambig.exports.records import MentionRecord
from disambig.table import Column, Role, Table
from scripts.fit.examples import read_sentences
from scripts.fit.mentions import DATASETS, LEFT_OUT, SENTENCES, Corpus, fit_certainty, half_of

SURE = 0.95
UNREAD = ("us-inventors",)  # its names stand in columns of their own


def found_in(columns, tagger):
    table = Table("", "", tuple(Column(header, cells, Role.PEOPLE) for header, cells in columns.items()), range(0))
    mentions, headers = mentions_of(read_tables([table], tagger), Constraints()), list(columns)
    arrays = mentions.row, mentions.column, mentions.start, mentions.end, mentions.spelling
    for row, column, start, end, at in zip(*(array.tolist() for array in arrays), strict=True):
        one = mentions.spellings[at]
        place = "", "", row + FIRST_ROW, headers[column], start, end
        yield MentionRecord(*place, one.text, one.name.title, *one.name[:4], "", "linked", one.certainty, ())


def measures(truth, found):
    scores, comparison = score(truth, found), compare(truth, found)
    right = {mention for _, mention in comparison.pairs}
    sure = [at in right for at, mention in enumerate(comparison.mentions) if mention.confidence >= SURE]
    return scores["mention_f"], scores.get("surname", ""), len(sure) / len(comparison.mentions), 1 - fmean(sure)


def of_sentences(path, tagger):
    records = read_sentences(path)
    labels = [
        Label(row, "text", text[start:end])
        for row, (text, spans) in enumerate(records, FIRST_ROW)
        for start, end in spans
    ]
    found = list(found_in({"text": [text for text, _ in records]}, tagger))
    return measures(Truth(labels, ["text"], has_identity=False, has_parse=False), found)


def of_dataset(folder, tagger):
    """Of a set that the tagger was fitted on, only the other half of the rows is scored."""
    truth, rows = read_truth(folder), read_rows(folder / "sheet.csv")
    found = found_in({header: [row[header] for row in rows] for header in truth.columns}, tagger)
    if folder.name not in DATASETS:
        return "all", *measures(truth, list(found))
    truth = replace(truth, labels=[label for label in truth.labels if half_of(label.row) == 0])
    return "half", *measures(truth, [one for one in found if half_of(one.row) == 0])


def languages(data, corpus, judged):
    for language in dict.fromkeys(name.partition("-")[0] for name in SENTENCES):
        tagger = corpus.tagger({name for name in corpus.cells if name.startswith(language)})
        others = {name: examples for name, examples in judged.items() if not name.startswith(language)}
        tagger = replace(tagger, certainty=fit_certainty(others))
        for name in (name for name in SENTENCES if name.startswith(language)):
            yield name, *of_sentences(data / "training" / f"{name}.jsonl.gz", tagger)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    data = parser.parse_args().data
    corpus, headers = Corpus(data), ("mention_f", "surname", "sure", "sure_wrong")
    tagger = corpus.tagger(LEFT_OUT)
    print_table("Sentences", ("left out", *headers), list(languages(data, corpus, corpus.judged(tagger))))
    folders = [folder for folder in sorted((data / "real").iterdir()) if folder.name not in UNREAD]
    print_table("Datasets", ("set", "rows", *headers), [(each.name, *of_dataset(each, tagger)) for each in folders])


if __name__ == "__main__":
    main()
