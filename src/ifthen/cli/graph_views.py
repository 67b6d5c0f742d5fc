"""How the graph's results look in a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ifthen.cli.output import console, print_table, printable, say
from ifthen.knowledge import RELATIONS_BY_NAME

if TYPE_CHECKING:
    from ifthen.graph.importing import Imported
    from ifthen.graph.lookup import Lookup, Tails
    from ifthen.graph.overlap import Overlap
    from ifthen.graph.search import Matches
    from ifthen.graph.selection import Source
    from ifthen.graph.splitting import SplitReport
    from ifthen.graph.statistics import Counts, Statistics
    from ifthen.reasoning.evidence import SimilarEvent

_LEAKS_SHOWN = 10


def print_imported(results: Sequence["Imported"]) -> None:
    for result in results:
        source = result.source
        if result.status == "unchanged":
            _line(f"Unchanged: the graph has {result.file} already, as {source.name}.")
            continue
        verb = "Added" if result.status == "added" else "Replaced the earlier import of"
        skipped = f" Skipped {counted(result.skipped, 'bad row')}." * bool(result.skipped)
        _line(f"{verb} {source.name}: {_size(source)}.{skipped}")
        if result.shared_events:
            _line(
                f"  Other sources have {result.shared_events:,} of its events too: counts add up."
            )


def print_removed(sources: Sequence["Source"]) -> None:
    for source in sources:
        _line(f"Removed {source.name}: {_size(source)}.")


def print_sources(sources: Sequence["Source"]) -> None:
    rows = [
        (s.name, f"{s.events:,}", f"{s.triples:,}", s.imported[:10], s.location or "a pipe")
        for s in sources
    ]
    print_table(("source", "events", "triples", "imported", "from"), rows)


def print_lookup(found: "Lookup") -> None:
    if found.event is None:
        say(f"The graph has no event {found.text!r}. Try `ifthen graph search --meaning`.")
        if found.suggestions:
            print_table(("events with similar words",), [(event,) for event in found.suggestions])
        return
    _line(found.event, style="bold")
    if not found.relations:
        _line("Nobody was asked about these relations.")
    for name, tails in found.relations.items():
        known = RELATIONS_BY_NAME.get(name)
        _line("")
        _line(f"{name}  {known.question}" if known else name, style="bold cyan")
        for tail in tails:
            _line(f"{tail.count:5}  {tail.text}")


def print_matches(matches: "Matches", *, next_offset: int) -> None:
    taken = {
        "tails": "Tails with",
        "events": "Events with",
        "meaning": "Events close in meaning to",
    }
    if matches.matched in taken:
        under = ", ".join(matches.relations or ["any relation"])
        say(f"{taken[matches.matched]} {matches.words!r} under {under}")
    if matches.events:
        print_table(("event",), [(event,) for event in matches.events])
    if matches.events and matches.triples:
        _line("")
    if matches.triples:
        rows = [(t.event, t.relation, t.tail, t.count) for t in matches.triples]
        print_table(("event", "relation", "tail", "people"), rows)
    if matches.more:
        say(f"There are more: add --offset {next_offset}, or raise --limit.")
    elif not matches.events and not matches.triples:
        say("Nothing has all of those words. Try fewer, or --meaning.")


def print_similar(events: Sequence["SimilarEvent"]) -> None:
    print_table(("similarity", "event"), [(f"{e.similarity:.2f}", e.event) for e in events])


def print_evidence(events: Sequence["SimilarEvent"]) -> None:
    """Show what people wrote, under a heading that sets it apart from the model's answers."""
    _line("")
    _line("Evidence: what people wrote for the nearest stored events", style="bold")
    for event in events:
        _line("")
        _line(f"{event.event}  (similarity {event.similarity:.2f})", style="bold cyan")
        _print_tails(event.relations)


def _print_tails(relations: "Tails") -> None:
    from rich.table import Table

    grid = Table.grid("", "", padding=(0, 2))
    for name, tails in relations.items():
        texts = (tail.text + f" ({tail.count})" * (tail.count > 1) for tail in tails)
        grid.add_row(f"  {printable(name)}", printable("; ".join(texts)))
    console().print(grid)


def print_statistics(statistics: "Statistics") -> None:
    def row(name: str, counts: "Counts") -> tuple[str, ...]:
        numbers = (counts.triples, counts.distinct_triples, counts.none)
        nodes = (f"{counts.nodes:,}", f"{counts.recurring_nodes:,}")
        return (name, *(f"{number:,}" for number in numbers), *nodes, f"{counts.mean_words:.1f}")

    splits = ", ".join(f"{name} {events:,}" for name, events in statistics.splits.items())
    _line(f"Events: {statistics.events:,}" + f" ({splits})" * bool(splits))
    _line(f"Mean words in an event: {statistics.mean_event_words:.1f}")
    _line(f"Nodes, counting events and tails: {statistics.nodes:,}")
    _line("")
    print_table(
        ("", "triples", "distinct", '"none"', "nodes", "recurring", "words"),
        [
            row("all", statistics.total),
            (),
            *(row(*content) for content in statistics.by_content.items()),
            (),
            *(row(*relation) for relation in statistics.by_relation.items()),
        ],
    )


def print_split(report: "SplitReport") -> None:
    sizes = {**report.splits, **({"(none)": report.unsplit} if report.unsplit else {})}
    total = sum(sizes.values())
    rows = [(name, f"{events:,}", f"{events / total:.1%}") for name, events in sizes.items()]
    print_table(("split", "events", "share"), rows)
    _line("")
    if len(report.splits) < 2:
        _line("There are fewer than two splits, so nothing can leak between them.")
    elif not report.leaks:
        _line(f"No leaks: each of the {report.groups:,} groups of events lies in one split.")
    else:
        _line(
            f"Leaks: {len(report.leaks):,} of {report.groups:,} groups cross splits, with "
            f"{counted(report.repeated_events, 'event')} repeated word for word."
        )
        for leak in report.leaks[:_LEAKS_SHOWN]:
            examples = "; ".join(f"{split}: {events[0]}" for split, events in leak.events.items())
            _line(f"  [{leak.prefix}] {examples}")
        if len(report.leaks) > _LEAKS_SHOWN:
            _line("  --json lists them all.")
    if agreed := report.agreement:
        _line(f"The prefix column agrees on {agreed.same_prefix:.1%} of {agreed.events:,} events.")
        if agreed.pair_precision is not None and agreed.pair_recall is not None:
            _line(
                f"For pairs of events in one group, precision is {agreed.pair_precision:.1%} "
                f"and recall {agreed.pair_recall:.1%}."
            )


def print_overlap(overlap: "Overlap", *, title: str) -> None:
    shares = [(f"triples: {name}", share) for name, share in overlap.groups.items()]
    rows = [
        (name, f"{share.found:,}", f"{share.total:,}", f"{share.share:.2%}")
        for name, share in [*shares, ("events", overlap.events)]
    ]
    print_table(("", "found", "in the graph", "share"), rows, title=title)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _size(source: "Source") -> str:
    return f"{counted(source.events, 'event')}, {counted(source.triples, 'triple')}"


def _line(text: str, *, style: str | None = None) -> None:
    console().print(printable(text), style=style, soft_wrap=True)
