"""How much of the remaining error do an expert's first answers remove?

    python benchmarks/effort.py DATASET_DIR --answers N --out DIR [--order random] [--seed N]

A simulated expert answers the top N questions through the code that the browser calls. It knows the true person of
each mention that a card shows, and of no other. It picks only among what the card offers: a candidate, a wider scope
whose whole preview agrees, a side of a split. Each choice is one answer, and so is each group or mention moved.
The engine runs again after every answer, as it does in the browser.

DIR gets persons.csv and mentions.csv, and curve.csv with the scores after each answer.
"""

import argparse
import csv
import json
import os
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from personindex_site.startup import start_django

if __name__ == "__main__":
    os.environ.pop("DATABASE_URL", None)  # never a real database
    DATA = tempfile.TemporaryDirectory(prefix="personindex-effort-")
    start_django(DATA.name)

from django.contrib.auth.models import User

from disambig import store
from disambig.evaluation.folders import read_truth
from disambig.evaluation.scores import score
from disambig.evaluation.truth import words
from disambig.exports.csv_files import mentions_csv, persons_csv
from disambig.exports.files import write_folder
from disambig.indexing.roles import assign_roles
from disambig.models import Mention, Project, Question
from disambig.sheets import ReadOptions, read_path
from disambig.store import Origin, Refused, last_decision
from disambig.store.tables import save_table
from disambig.views.queue import answers as answering
from disambig.views.queue import options
from disambig.views.queue.answers import Answer, Choice
from disambig.views.queue.cards import card_for
from disambig.views.queue.on_persons import examples_of
from disambig.views.queue.selection import Selection, hand_out


class Expert:
    """Each method takes a card and returns an answer, with the number of answers that it counts as."""

    def __init__(self, truth):
        self.truth, self.labels = truth, defaultdict(list)
        for label in truth.labels:
            self.labels[label.row, label.column].append(label)

    def who(self, place):
        """The true person of a span, or None."""
        cell = place.row.cells[place.column.position]
        written, fitting = set(words(cell[place.start : place.end])), defaultdict(list)
        for label in self.labels[place.row.number, place.column.header]:
            theirs = set(words(label.text or " ".join(label.name)))
            if written & theirs:
                fitting[len(written & theirs) / len(written | theirs)].append(label.person)
        persons = fitting[max(fitting)] if fitting else [None]
        return persons[min(self.repeats(place), len(persons) - 1)] if len(persons) > 1 else persons[0]

    def repeats(self, place):
        """How often its spelling stands earlier in its cell."""
        cell = place.row.cells[place.column.position]
        earlier = Mention.objects.of(self.generation.pk).filter(row=place.row, column=place.column)
        return earlier.filter(start__lt=place.start, group__text=cell[place.start : place.end]).count()

    def mostly(self, mentions):
        persons = Counter(filter(None, map(self.who, mentions)))
        return persons.most_common(1)[0][0] if persons else None

    def whom(self, card):
        if (person := self.who(card.place)) is None:
            return self.nobody(card)
        answer = Answer(Choice.NEW_PERSON, scope=self.widest(card, person))
        for option in self.choices(card):
            if self.mostly(usual(option.person)) == person:
                return replace(answer, choice=Choice.PERSON, person=option.person.key), 1
        return answer, 1

    def choices(self, card):
        """The candidates, and then what the search shows for each word of the mention."""
        yield from card.options
        for word in words(card.text):
            yield from options.search(card.question.generation, word, card.question.data["candidates"])

    def nobody(self, card):
        if self.truth.partial:  # it may be someone who carries no label
            return Answer(Choice.LATER), 1
        return Answer(Choice.NOT_A_PERSON, scope=self.widest(card, None)), 1

    def widest(self, card, person):
        agreeing = [at for at, offer in enumerate(card.offers) if {*map(self.who, offer.preview)} == {person}]
        return max(agreeing, key=lambda at: card.offers[at].count, default=None)

    def unread(self, card):
        if not self.who(card.place):
            return self.nobody(card)
        like = [at for at, offer in enumerate(card.offers) if not offer.scope and all(map(self.who, offer.preview))]
        return Answer(Choice.RIGHT, scope=next(iter(like), None)), 1

    doubtful = garbled = unread

    def pair(self, card):
        one, other = (self.mostly(side.examples) for side in card.sides)
        if one and one == other:
            return Answer(Choice.SAME), 1
        lesser = self.mostly(card.lesser.examples)
        for option in card.also:
            if lesser and self.mostly(examples_of([option.person], 3)[option.person]) == lesser:
                return Answer(Choice.PERSON, person=option.person.key), 1
        return Answer(Choice.LATER if self.truth.partial and None in (one, other) else Choice.DIFFERENT), 1

    def column(self, card):
        owners = [{*(self.who(mention) for mention, _ in own)} for own in card.examples.values()]
        return Answer(Choice.DIFFERENT if all(len(own) > 1 for own in owners) else Choice.SAME), 1

    def split(self, card):
        owners = [self.mostly(context.examples) for context in card.contexts]
        others = Counter()
        for owner, context in zip(owners, card.contexts, strict=True):
            others[owner] += context.size if owner not in (None, owners[0]) else 0
        if not +others:
            return Answer(Choice.LATER if self.truth.partial and not any(owners) else Choice.SAME), 1
        ((leaver, _),) = others.most_common(1)
        leaving = {at for at, owner in enumerate(owners) if owner == leaver}
        refs = [ref for at in sorted(leaving) for ref in card.contexts[at].refs]
        return Answer(Choice.DIFFERENT, refs=refs), 1 + len(leaving ^ {1})


def usual(person):
    """The one mention by which the expert knows a candidate: the first of its commonest spelling."""
    return Mention.objects.filter(group__person=person).order_by("-group__size", "group", "id")[:1]


def upload(dataset, columns):
    project = Project.objects.create(name=dataset.name)
    reading = read_path(dataset / "sheet.csv", ReadOptions(known_headers=tuple(columns)), "sheet.csv")
    for table in assign_roles(reading.tables, columns):
        save_table(project, table)
    project.tables.update(live=True)
    run(project)
    return project


def run(project):
    if error := store.run_now(project).error:
        sys.exit(error)
    for old in project.generations.filter(live=False, kept_until__isnull=False):  # not one that a worker is writing
        store.discard(old)


def review(project, user, expert, answers, random=None):
    """Yield the number of answers given so far and the latest decision, until they or the questions run out."""
    given = 0
    while given < answers:
        waiting = Selection().waiting(project.generation)
        if random and (keys := sorted(waiting.values_list("key", flat=True))):
            waiting = waiting.filter(key=random.choice(keys))
        if not (handed := hand_out(project, user, waiting)):
            return
        card = card_for(project.generation, handed[0])
        expert.generation = project.generation
        answer, cost = getattr(expert, card.kind)(card)
        if given + cost > answers:
            return
        origin = Origin(project, user, shown=card.shown, seen=last_decision(project))
        try:
            decision = answering.answer(origin, answer)
        except Refused:
            decision = answering.answer(origin, Answer(Choice.LATER))
        given += cost
        if project.runs.filter(state="queued").exists():
            run(project)
        yield given, decision


def measure(project, truth):
    generation = project.generation
    scores = score(truth, (records := store.read_records(generation)).mentions, records.persons)
    waiting = Selection().counts(generation)
    return {name: round(scores[name], 4) for name in ("b3_p", "b3_r", "b3_f", "flagged")} | {
        queue: waiting[queue] for queue in Question.Queue.values
    }


def export(project, curve, out):
    records = store.read_records(project.generation)
    persons, mentions = persons_csv(records.persons), mentions_csv(records.mention_columns)
    write_folder(out, {"persons.csv": lambda: persons, "mentions.csv": lambda: mentions})
    with (out / "curve.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(curve[0]))
        writer.writeheader()
        writer.writerows(curve)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--answers", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--order", choices=["gain", "random"], default="gain")
    parser.add_argument("--seed", type=int, default=1, help="of the random order")
    arguments = parser.parse_args()
    truth = read_truth(arguments.dataset)
    project, user = upload(arguments.dataset, truth.columns), User.objects.create_user("expert")
    random = Random(arguments.seed) if arguments.order == "random" else None
    curve = [{"answers": 0, **measure(project, truth), "decision": ""}]
    for given, decision in review(project, user, Expert(truth), arguments.answers, random):
        curve.append({"answers": given, **measure(project, truth), "decision": decision.summary})
    export(project, curve, arguments.out)
    before, after = curve[0]["b3_f"], curve[-1]["b3_f"]
    removed = round((after - before) / (1 - before), 3) if before < 1 else None
    print(json.dumps({"answers": curve[-1]["answers"], "before": before, "after": after, "error_removed": removed}))


if __name__ == "__main__":
    main()
