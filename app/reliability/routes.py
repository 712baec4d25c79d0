"""Agreement, its plots and its disputes; practice; and the list of narratives for consensus."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response

from app.codebooks.service import codes_of
from app.coding import exposure
from app.coding.models import TagView
from app.core.statistics.icc import FORMS
from app.core.transcript import Role
from app.db import count_rows
from app.fields import Id, Line
from app.interviews.models import Narrative
from app.interviews.queries import headings
from app.reliability import cases, comparison, consensus, methods, practice, service
from app.reliability.report import Report
from app.reliability.service import Selection
from app.results.tables import NAMES
from app.studies import members
from app.studies.models import Member
from app.web import plots
from app.web.access import Coder, Db, Researcher
from app.web.pages import csv_file, render, saved
from app.web.paging import PageNumber, paged, paged_list

router = APIRouter(prefix="/studies/{study_id}")

Chosen = Annotated[Selection, Query()]


class CellOf(Selection):
    role: Role = Role.PARTICIPANT
    first: Line = ""
    second: Line = ""
    page: PageNumber = 1


def _measure(report: Report, chosen: Selection) -> str:
    return chosen.measure if chosen.measure in report.measures else report.measures[0]


def _side_by_side(request: Request, db: Db, member: Member, report: Report) -> Response:
    exposure.note(db, member, TagView, [report.cases[0].narrative.id])
    db.commit()
    return render(request, "reliability/comparison.html", report=report)


@router.get("/agreement")
def agreement_page(request: Request, db: Db, member: Researcher, chosen: Chosen) -> Response:
    report = service.report(db, member.study, chosen)
    return render(
        request,
        "reliability/agreement.html",
        report=report,
        chosen=chosen,
        measure=_measure(report, chosen),
        query=urlencode(chosen.model_dump(exclude_defaults=True), doseq=True),
        coders=service.coders(db, member.study),
        methods=methods.paragraph(db, member.study, report) if report.cases else "",
        forms=FORMS,
    )


@router.get("/agreement/differences.svg")
def differences_plot(db: Db, member: Researcher, chosen: Chosen) -> Response:
    report = service.report(db, member.study, chosen)
    measure = _measure(report, chosen)
    svg = plots.bland_altman_svg(report.differences(measure), measure, *report.sides)
    return Response(svg, media_type="image/svg+xml")


@router.get("/agreement/drift.svg")
def drift_plot(db: Db, member: Researcher, chosen: Chosen) -> Response:
    report = service.report(db, member.study, chosen)
    series = {
        member.study.word_for(role).title(): [
            batch.kappa(role).value for _, batch in report.batches
        ]
        for role in report.roles
    }
    svg = plots.drift_svg([label for label, _ in report.batches], series)
    return Response(svg, media_type="image/svg+xml")


@router.get("/agreement/scores.csv")
def download_scores(db: Db, member: Researcher, chosen: Chosen) -> Response:
    report = service.report(db, member.study, chosen)
    rows = (
        {
            **case.narrative._asdict(),
            "narrative": case.narrative.id,
            "coder": one.coder.replace("\xa0", " "),
            **{f"score_{name}": value for name, value in report.scores(one).items()},
        }
        for case in report.cases
        for one in case.passes
    )
    columns = ["narrative", *NAMES, "coder", *(f"score_{name}" for name in report.measures)]
    return csv_file(member.study.name, "scores", columns, rows)


@router.get("/agreement/segments")
def disputes_page(
    request: Request, db: Db, member: Researcher, cell: Annotated[CellOf, Query()]
) -> Response:
    report = service.report(db, member.study, cell)
    entries = service.disputes(
        db, member, report, cell.role, (cell.first or None, cell.second or None)
    )
    page = paged_list(entries, cell.page)
    exposure.note(db, member, TagView, (case.narrative.id for case, *_ in page.rows))
    db.commit()
    return render(request, "reliability/disputes.html", report=report, cell=cell, page=page)


@router.get("/narratives/{narrative_id}/comparison")
def compare_codings(request: Request, db: Db, member: Researcher, narrative_id: Id) -> Response:
    report = comparison.of_narrative(db, member, narrative_id)
    return _side_by_side(request, db, member, report)


@router.get("/codings/{coding_id}/comparison")
def compare_own(request: Request, db: Db, member: Coder, coding_id: Id) -> Response:
    report = comparison.of_own(db, member, coding_id)
    return _side_by_side(request, db, member, report)


@router.post("/codings/{coding_id}/reference")
def set_reference(
    request: Request,
    db: Db,
    member: Researcher,
    coding_id: Id,
    wanted: Annotated[bool, Form()] = False,
) -> Response:
    coding = practice.set_reference(db, member.study, coding_id, wanted)
    message = f"Coders can {'now' if wanted else 'no longer'} practise on this narrative."
    return saved(request, db, f"narratives/{coding.narrative_id}", message)


@router.post("/practice")
def start_practice(request: Request, db: Db, member: Coder) -> Response:
    return saved(request, db, f"codings/{practice.start(db, member).id}")


@router.get("/practice")
def own_practice(request: Request, db: Db, member: Coder) -> Response:
    report = practice.report(db, member, member.user_id)
    exposure.note(db, member, TagView, (case.narrative.id for case in report.cases))
    db.commit()
    offered = count_rows(db, practice.offered(member))
    return render(request, "reliability/practice.html", report=report, offered=offered, own=True)


@router.get("/practice/{user_id}")
def their_practice(
    request: Request, db: Db, member: Researcher, user_id: Id, narrative_id: Id = 0
) -> Response:
    members.one(db, member.study_id, user_id)
    report = practice.report(db, member, user_id)
    if one := [case for case in report.cases if case.narrative.id == narrative_id]:
        return _side_by_side(request, db, member, report.over(one))
    return render(request, "reliability/practice.html", report=report, offered=0, own=False)


@router.get("/consensus")
def consensus_page(request: Request, db: Db, member: Researcher, page: PageNumber = 1) -> Response:
    shown = paged(db, consensus.work_list(member.study), page)
    listed = headings(member.study).where(Narrative.id.in_([row.id for row in shown.rows]))
    found = cases.load(db, listed, codes_of(db, member.study), cases.COMPARABLE)
    return render(
        request, "reliability/consensus.html", page=shown, cases={c.narrative.id: c for c in found}
    )


@router.post("/consensus")
def start_consensus(
    request: Request, db: Db, member: Researcher, narrative_id: Annotated[Id, Form()]
) -> Response:
    return saved(request, db, f"codings/{consensus.start(db, member, narrative_id).id}")
