"""The routes. A link's token is the only credential: with no cookie, other sites have no handle."""

import re
import secrets
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.exceptions import HTTPException

from ifthen.annotation import Project, reports, tasks, wording
from ifthen.annotation.leasing import TaskTakenError
from ifthen.errors import IfThenError
from ifthen.web.annotation.forms import Form
from ifthen.web.assets import mount_static
from ifthen.web.failures import as_refusal
from ifthen.web.guards import Access, guard


def _mark_people(text: str) -> Markup:
    """Colour the variables, since readings of an event differ by a single letter."""
    return Markup(re.sub(r"\bPerson[XYZ]\b", r'<b class="\g<0>">\g<0></b>', str(escape(text))))


_TEMPLATES = Environment(
    loader=PackageLoader("ifthen.web.annotation"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(wording=wording, tasks=tasks)
_TEMPLATES.filters.update(mark_people=_mark_people)
_SKIPPED_SHOWN = 20
_NO_SUCH_LINK = "This link opens nothing. Ask whoever invited you for a new one"


def create_app(project: Project, *, owner_token: str, access: Access) -> FastAPI:
    app = FastAPI(openapi_url=None)
    guard(app, access)
    for kind in (IfThenError, HTTPException):
        app.add_exception_handler(kind, _error_page)
    mount_static(app)
    app.mount("/assets", StaticFiles(directory=Path(__file__).with_name("static")))

    def invited(token: str) -> str:
        if not (worker := project.worker_with(token)):
            raise HTTPException(404, _NO_SUCH_LINK)
        return worker

    @app.get("/")
    def home() -> Response:
        return _page("message", title="Welcome", message="Open the link that you were sent.")

    def work_page(
        worker: str,
        task: tasks.Task | None,
        status: int = 200,
        *,
        form: Form | None = None,
        after: str = "",
        problem: str = "",
    ) -> Response:
        return _page(
            "task" if task else "idle",
            status,
            worker=worker,
            task=task,
            form=form or Form(),
            faults=form.faults(task) if form and task else {},
            problem=problem,
            after=after,
            # A refused form must come back even when the project cannot be read.
            sent=None if status >= 500 else project.answers_from(worker),
            skipped=[] if form else project.skipped(worker)[:_SKIPPED_SHOWN],
        )

    @app.get("/work/{token}")
    def show_task(token: str, after: str = "") -> Response:
        """`after` is what led here: "send", "resume", "taken" or the key of a skipped task."""
        worker = invited(token)
        return work_page(worker, project.next_task(worker), after=after)

    @app.post("/work/{token}")
    def take_reply(token: str, form: Annotated[Form, Depends(_read_form)]) -> Response:
        worker = invited(token)
        if key := form.value("resume"):
            try:
                project.resume(worker, key)
            except TaskTakenError:
                return RedirectResponse(f"/work/{token}?after=taken", 303)
            return RedirectResponse(f"/work/{token}?after=resume", 303)
        task = project.given_task(worker, form.value("task"))
        try:
            if form.value("skip"):
                project.skip(worker, task.key)
            else:
                project.submit(worker, task.key, tails=form.tails(task), chosen=form.chosen(task))
        except IfThenError as error:
            refusal = as_refusal(error)
            status = 409 if isinstance(error, TaskTakenError) else refusal.status
            return work_page(worker, task, status, form=form, problem=str(refusal))
        after = task.key if form.value("skip") else "send"
        return RedirectResponse(f"/work/{token}?after={after}", 303)

    @app.get("/owner/{token}")
    def show_progress(token: str) -> Response:
        if not secrets.compare_digest(token.encode(errors="replace"), owner_token.encode()):
            raise HTTPException(404, _NO_SUCH_LINK)
        status = project.status()
        sections = [*reports.status_report(status), *reports.quality_report(project.quality())]
        if tasks.EVALUATION in status.kinds:
            sections += reports.results_report(project.results())
        return _page("owner", title=project.path.name, kinds=status.kinds, sections=sections)

    return app


async def _read_form(request: Request) -> Form:
    return Form.parse(await request.body())


async def _error_page(_: Request, error: Exception) -> Response:
    refusal = as_refusal(error)
    return _page("message", refusal.status, title="That did not work", message=str(refusal))


def _page(name: str, status: int = 200, /, **shown: object) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(f"{name}.html").render(shown), status)
