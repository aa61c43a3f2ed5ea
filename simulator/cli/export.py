from pathlib import Path
from typing import Annotated

import typer

from simulator.basics.files import refuse_existing, write_whole
from simulator.cli import options
from simulator.cli.console import note, stream


@options.with_changes
def export(
    changes: options.Changes,
    source: options.Source,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    format_: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="json|jsonl|csv|md|tex",
            help="By default the file's ending, or json.",
        ),
    ] = None,
    only_epochs: options.OnlyEpochs = None,
    force: options.Force = False,
) -> None:
    """Write the trace, or its hand-work table."""
    from simulator.trace.sources import load_trace
    from simulator.wording.exports import export_chunks, format_for, size_warning

    output = None if output == Path("-") else output
    name = format_for(output, format_)
    if output and not force:
        refuse_existing(output)
    trace = options.excerpt(
        load_trace(source, changes),
        only_epochs,
    )
    options.tell_reading(trace.scenario)
    if warning := size_warning(trace, name, "use --only-epochs, as in --only-epochs 1-3"):
        note(warning)
    if output:
        write_whole(output, export_chunks(trace, name), force=force)
        note(f"Wrote {output}.")
    else:
        stream(export_chunks(trace, name))
