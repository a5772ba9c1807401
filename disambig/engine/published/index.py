"""`--method paper`: the baseline, followed by the two stages on each name's rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from disambig.engine.baseline import NO_CONSTRAINTS, Switches, baseline
from disambig.engine.constraints import Constraints
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.engine.published.features import document, features
from disambig.engine.published.stages import two_stages
from disambig.table import Table


def paper(
    tables: Sequence[Table], constraints: Constraints = NO_CONSTRAINTS, switches: Switches | None = None
) -> Proposal:
    """The largest cluster stays the person whom ambiguous mentions name. Whom an expert has decided on is not split."""
    proposal = baseline(tables, constraints, switches)
    places = list(zip(proposal.mentions.table.tolist(), proposal.mentions.row.tolist(), strict=True))
    members = defaultdict(list)
    for mention, owner in enumerate(proposal.person.tolist()):
        if owner != AMBIGUOUS and not proposal.persons[owner].id:
            members[owner].append(mention)
    persons, person = list(proposal.persons), proposal.person.copy()
    for owner, mentions in members.items():
        rows = list(dict.fromkeys(places[mention] for mention in mentions))
        if len(rows) > 1:
            documents = (document(tables[table], row) for table, row in rows)
            clusters = two_stages(features(documents, persons[owner].display)).tolist()
            largest, *others = (cluster for cluster, _ in Counter(clusters).most_common())
            position = {largest: owner} | {cluster: len(persons) + n for n, cluster in enumerate(others)}
            persons += [persons[owner]] * len(others)
            cluster_of = dict(zip(rows, clusters, strict=True))
            person[mentions] = [position[cluster_of[places[mention]]] for mention in mentions]
    return replace(proposal, persons=persons, person=person)
