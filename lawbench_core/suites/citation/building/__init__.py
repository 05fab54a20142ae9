"""Build a custom set of all five categories from court opinions."""

from pathlib import Path
from random import Random

from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, ItemId, Message, Progress
from lawbench_core.suites.citation import files, names
from lawbench_core.suites.citation.building.opinions import Opinion, opinion_files, read_opinion
from lawbench_core.suites.citation.building.questions import Questions
from lawbench_core.suites.citation.tasks import CATEGORIES
from lawbench_core.wording import message

SHORTEST_OPINION = 300  # characters; a bare order has no facts to ask about
_DRAWS = 50  # in search of another case to name


def build(folder: Path, name: str, seed: int, progress: Progress | None = None) -> tuple[Pack, list[Message]]:
    """The same opinions and seed give the same pack, however the files are named."""
    opinions, notes = _read_all(folder)
    examples = []
    for position, opinion in enumerate(opinions):
        if progress:
            progress(opinion.name, position, len(opinions))
        random, questions = Random(f"{seed}:{opinion.id}"), Questions(opinion)
        other = _other_case(opinion, opinions, Random(f"{seed}:{opinion.id}:other"))
        made = {
            "cat1": questions.retrieval(),
            "cat2": questions.completion(random),
            "cat3": questions.error_detection(random),
            "cat4-1": questions.matching(),
            "cat4-2": questions.verification(other, random) if other else iter(()),
        }
        examples += [(task, *item, opinion.id) for task, items in made.items() for item in items]
    # Numbered after a shuffle: neither an id nor a neighbour may tell the opinion or the altered twin.
    Random(seed).shuffle(examples)
    numbered = [
        Example(
            str(ItemId(name, task, str(number))), task, "", question, gold, case=files.opinion_case(source)
        )
        for task in CATEGORIES
        for number, (_, question, gold, source) in enumerate(item for item in examples if item[0] == task)
    ]
    if empty := [task for task in CATEGORIES if all(example.task != task for example in numbered)]:
        notes.append(message("citation.build.empty", tasks=", ".join(empty)))
    provenance = f"custom set: masked excerpts of {len(opinions)} court opinions, seed {seed}"
    return Pack(name, provenance, tuple(numbered)), notes


def _read_all(folder: Path) -> tuple[list[Opinion], list[Message]]:
    opinions: dict[str, Opinion] = {}
    notes = []
    for path in opinion_files(folder):
        opinion = read_opinion(path)
        if isinstance(opinion, Message):
            notes.append(opinion)
        elif opinion.lead_length < SHORTEST_OPINION:
            notes.append(message("citation.build.too_short", file=path.name))
        elif opinions.setdefault(opinion.id, opinion) is not opinion:
            notes.append(message("citation.build.repeated", file=path.name))
    if not opinions:
        raise InputError("citation.build.no_opinions", folder=excerpt(folder, 200))
    return [opinions[key] for key in sorted(opinions)], notes


def _other_case(opinion: Opinion, opinions: list[Opinion], random: Random) -> Opinion | None:
    """It shares neither a citation nor a party's name with the right one."""
    own = names.distinctive_words(opinion.caption) | {opinion.name, *opinion.citations}
    for other in random.sample(opinions, min(_DRAWS, len(opinions))):
        if own.isdisjoint({*names.distinctive_words(other.name), other.name, *other.citations}):
            return other
    return None
