"""Runs `bench` on either library. Cases are set up in groups, since that takes longest, and then timed in turn."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from results import Run, heading

READY = "# ready\n"


class Library(NamedTuple):
    prefix: Path | None  # None for the one that `bench` was linked with.
    resources: list[str]
    path: Path  # The file for its results.


class Task(NamedTuple):
    library: Library
    run: Run


def read_until_ready(process: subprocess.Popen[str]) -> str:
    assert process.stdout
    text = ""
    while (line := process.stdout.readline()) not in (READY, ""):
        text += line
    return text


def resume(process: subprocess.Popen[str]) -> str:
    """Lets a process time its case, unless it has failed and ended."""
    assert process.stdin
    with suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), b"\n")
    return read_until_ready(process)


def end_input(process: subprocess.Popen[str]) -> None:
    assert process.stdin
    process.stdin.close()


@dataclass
class Runner:
    command: list[str]  # The program and its options.
    jobs: int

    def start(self, task: Task) -> subprocess.Popen[str]:
        case, resource = task.run
        environment = dict(os.environ)
        if task.library.prefix:
            folders = [str(task.library.prefix.resolve() / "lib"), os.environ.get("LD_LIBRARY_PATH")]
            environment["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
        arguments = [resource, case.problem, str(case.degree or "usual"), repr(case.size), case.action, case.order]
        pipe = subprocess.PIPE
        command = [*self.command, "--pause", *case.option.split(), *arguments]
        return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True)

    def run_group(self, tasks: list[Task]) -> list[Task]:
        """Records the results, but returns the tasks that failed in company, perhaps for want of memory."""
        retries = []
        with ExitStack() as stack:
            processes = [stack.enter_context(self.start(task)) for task in tasks]
            texts = [read_until_ready(process) for process in processes]
            texts = [text + resume(process) for process, text in zip(processes, texts, strict=True)]
            for process in processes:
                end_input(process)
            for task, process, text in zip(tasks, processes, texts, strict=True):
                text += read_until_ready(process)
                if process.wait() == 2:
                    sys.exit(2)  # `bench` has said which argument is wrong.
                if process.returncode and not text.endswith(("failed\n", "timed out\n")):
                    text += f"# {task.run[0].problem}\t{task.run[0].degree}\tfailed\n"
                if len(tasks) > 1 and text.endswith("failed\n"):
                    retries.append(task)
                    continue
                with task.library.path.open("a") as output:
                    output.write(heading(task.run) + text)
        return retries

    def run(self, tasks: list[Task]) -> None:
        for first in range(0, len(tasks), self.jobs):
            case, resource = tasks[first].run
            print(f"[{first + 1}/{len(tasks)}] {resource}: {case}", file=sys.stderr)
            for task in self.run_group(tasks[first : first + self.jobs]):
                self.run_group([task])
