"""What is under way in a project, for its pages to show."""

from dataclasses import dataclass

from disambig.models import Project, Run, Upload
from disambig.store import STAGES
from disambig.uploads.uploads import open_uploads

State = Run.State


@dataclass(frozen=True)
class Progress:
    uploads: list[Upload]
    run: Run | None  # one that somebody asked for, if it waits or runs
    broken: Run | None  # the last, if it failed or was cancelled and none follows

    stages = STAGES

    @property
    def busy(self) -> bool:
        return bool(self.run) or any(upload.adding for upload in self.uploads)

    @property
    def passed(self) -> int:
        """How many stages are behind it."""
        return STAGES.index(self.run.stage) if self.run and self.run.stage in STAGES else 0

    @property
    def stamp(self) -> str:
        """It changes with what is shown, so that a poll replaces no button under the pointer for nothing."""
        run = self.run and (self.run.pk, self.run.state, self.passed, self.run.cancelling)
        return "-".join(map(str, [*(run or ()), *(upload.pk for upload in self.uploads if upload.adding)]))


def progress_of(project: Project) -> Progress:
    uploads = list(open_uploads(project).defer("preview", "choices"))  # first, since adding one starts a run
    latest = list(project.runs.order_by("-id")[:2])
    going = [run for run in reversed(latest) if run.state in (State.QUEUED, State.RUNNING)]
    ended = next((run for run in latest if run not in going), None)
    asked = next((run for run in going if not run.learning), None)
    return Progress(uploads, asked, ended if ended and ended.state != State.DONE and not asked else None)
