"""The command `rrl`. Commands import their work when they run, so that `--help` is quick."""

import errno
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from rrl.cli import experiments, models, planning, reports
from rrl.errors import InputError, RunsFailed

_INTERRUPTED = 130  # what a shell reports for Ctrl-C


class _BadInput(click.ClickException):
    exit_code = 2


@contextmanager
def messages_for_errors() -> Iterator[None]:
    """Turns what can go wrong outside our code into a message and an exit status."""
    # A batch system ends a job with SIGTERM, which should tidy up as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except InputError as error:
        raise _BadInput(str(error)) from None
    except RunsFailed as error:
        raise click.ClickException(str(error)) from None
    except UnicodeEncodeError as error:
        raise _BadInput(f"this locale cannot spell {error.object!a:.80}; use a UTF-8 one") from None
    except MemoryError:
        raise click.ClickException("out of memory") from None
    except KeyboardInterrupt:
        click.echo("\nInterrupted.", err=True)
        raise click.exceptions.Exit(_INTERRUPTED) from None
    except OSError as error:
        if error.errno == errno.EPIPE:  # click ends quietly
            raise
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise click.ClickException(cause) from None
    finally:
        signal.signal(signal.SIGTERM, before)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        with messages_for_errors():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="relational-rl", prog_name="rrl")
def main() -> None:
    """Run and report experiments in relational reinforcement learning.

    \b
    To begin:
      rrl init
      rrl run blocks.yaml
      rrl plot results/blocks

    Exit status: 0 done, 1 some work failed, 2 bad input.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal can show ± or a user's label
        sys.stdout.reconfigure(errors="backslashreplace")


for _command in (
    *(experiments.init, experiments.check, experiments.run),
    *(reports.plot, reports.table),
    *(models.show, models.play, models.evaluate, planning.plan, models.predict),
):
    main.add_command(_command)
