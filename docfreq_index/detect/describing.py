"""Giving each template a name and its wordings, from a few documents that carry it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain, count, pairwise
from operator import and_

import numpy as np

from docfreq_index.arrays import Ints, offsets
from docfreq_index.counts import Counts
from docfreq_index.counts.layout import TARGET, Units
from docfreq_index.detect.corpus import Corpus, CountedBatch
from docfreq_index.detect.findings import Description, Findings
from docfreq_index.detect.grouping import Groups
from docfreq_index.detect.matching.cutting import Mark, marks_of
from docfreq_index.detect.matching.known import KnownPassages, Located
from docfreq_index.detect.matching.part import Part
from docfreq_index.detect.naming import GAP, Namer
from docfreq_index.detect.passages import carriers
from docfreq_index.detect.passages.keys import Keys
from docfreq_index.detect.passages.pieces import Pieces
from docfreq_index.detect.rules import Rules, spoken_of

_EXEMPLARS = 6  # documents for a template, which leave out few of its optional lines
_ADDRESS = re.compile(r"(?<=\]\()[^()\n]*(?=\))")  # of a link, which is one page's own
_RUNNING = "Running headers and footers, with their page numbers"


@dataclass(frozen=True, order=True)
class _Sighting:
    """A template as one document has it."""

    wording: str
    terms: tuple[str, ...]


def describe(corpus: Corpus, groups: Groups, sample: Counts) -> Findings:
    """The groups as templates. One that most of its own documents keep is no template."""
    seen = _sightings(corpus, groups)
    numbers = np.full(len(groups) + 1, -1, np.int32)
    numbers[list(seen)] = np.arange(len(seen))
    passages = replace(groups.passages, template=numbers[groups.passages.template])
    split = sample.analyzer.terms if sample.analyzer else str.split
    spoken = [spoken_of(each.terms for each in sightings) for sightings in seen.values()]
    if passages.running >= 0:
        passages = replace(passages, running=len(seen))
        spoken.append(spoken_of([split(_RUNNING)]))
    namer = Namer(spoken, split)
    descriptions: dict[str, Description] = {}
    shared, examples = {}, {}
    for number, (group, sightings) in enumerate(seen.items()):
        confidence, measurements, reason = groups.verdict(group)
        wordings = list(dict.fromkeys(each.wording for each in sightings))
        quotation = namer.quotation(number, wordings)
        name = namer.name(quotation or wordings[0], descriptions)
        descriptions[name] = Description(wordings, quotation or name, confidence, measurements)
        examples[name] = " ".join(sightings[0].terms)
        if reason:
            shared[name] = reason
    if passages.running >= 0:
        descriptions[namer.name(_RUNNING, descriptions)] = Description([_RUNNING], _RUNNING)
    rules = Rules(names=list(descriptions), shared=shared, passages=passages, spoken=spoken)
    return Findings(_with_bags(rules, list(seen.values()), sample), {}, examples, descriptions)


def _sightings(corpus: Corpus, groups: Groups) -> dict[int, list[_Sighting]]:
    """For each group, the commonest first. Each hash of its MinHash names one of its carriers."""
    wanted = defaultdict(list)
    for group, signature in enumerate(groups.signatures[:, :_EXEMPLARS].tolist()):
        for value in signature:
            wanted[value].append(group)
    seen, lead = defaultdict[int, list[_Sighting]](list), Counter[int]()
    look = partial(_look, groups.passages, dict(wanted))
    for group, sighting in chain.from_iterable(corpus.map(look)):
        lead[group] += 1 if sighting.terms else -1
        seen[group] += [sighting] * bool(sighting.terms)
    return {
        group: sorted(own, key=lambda each: (-own.count(each), -len(each.terms), each))
        for group, own in sorted(seen.items())
        if lead[group] >= 0
    }


def _look(
    passages: KnownPassages, wanted: Mapping[int, list[int]], batch: CountedBatch
) -> list[tuple[int, _Sighting]]:
    signatures = carriers.signatures(batch.hashes)[:, :_EXEMPLARS]
    rows = np.flatnonzero(np.isin(signatures, list(wanted)).any(axis=1) & batch.distinct)
    if not len(rows):
        return []
    counts = batch.counts.take(rows).compact()
    keys = Keys(counts)
    located = passages.locate(Pieces(keys, passages.table))
    marks = _marks(counts, located)
    visible = np.where(keys.flags & TARGET, -1, located.template)
    found = []
    for row, (start, stop) in enumerate(pairwise(offsets(counts.lengths).tolist())):
        for group in {g for value in signatures[rows[row]].tolist() for g in wanted.get(value, ())}:
            columns = keys.order[start:stop][visible[start:stop] == group].tolist()
            terms = tuple(counts.terms[column] for column in columns)
            own = marks.get((row, group))
            excerpt = counts.texts and own and _excerpt(counts.texts[row], own)
            found.append((group, _Sighting(excerpt or " ".join(terms), terms)))
    return found


def _marks(counts: Counts, located: Located) -> dict[tuple[int, int], list[Mark]]:
    """By row and template, where the texts are known."""
    if not counts.texts or not counts.analyzer:
        return {}
    units = Units(counts.texts, counts.analyzer.tokenize(counts.texts, spans=True))
    marks = defaultdict(list)
    for row, own in enumerate(marks_of(units, located.template, located.written, -1)):
        for mark in own:
            marks[row, mark[2]].append(mark)
    return marks


def _excerpt(text: str, marks: Sequence[Mark]) -> str:
    """Each stretch and line once, as written, with … for what is the document's own."""
    parts: dict[str, str] = {}
    previous = marks[0][0]
    for start, end, _ in marks:
        gap = "\n" if not parts or "\n" in text[previous:start] else GAP
        if (key := text[start:end].casefold().rstrip(".,")) not in parts:
            parts[key], previous = gap + text[start:end], end
    lines = _ADDRESS.sub("…", "".join(parts.values())).splitlines()
    return "\n".join(dict.fromkeys(filter(None, map(str.strip, lines))))


def _with_bags(rules: Rules, seen: Sequence[Sequence[_Sighting]], sample: Counts) -> Rules:
    """With the terms that all of a template's sightings have, for counts with no word order."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    parts, template_of = [], []
    tokens = int(sample.lengths.sum())
    for template, sightings in enumerate(seen):
        bag = reduce(and_, (Counter(each.terms) for each in sightings))
        if columns := [sample.columns[term] for term in bag if term in sample.columns]:
            terms = [sample.terms[column] for column in columns]
            counts: Ints = np.array([bag[term] for term in terms])
            natural = sample.term_cf[columns] - counts * sample.term_df[columns].min()
            own = np.array([numbers[term] for term in terms])
            parts.append(Part(own, counts, natural.clip(1) / tokens))
            template_of.append(template)
    return replace(rules, parts=parts, terms=list(numbers), template_of=template_of)
