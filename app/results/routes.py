"""Counts by narrative and by participant. Coders are kept blind to these pages."""

from collections import defaultdict

from fastapi import APIRouter, Request, Response

from app.codebooks import service as codebooks
from app.coding import exposure, transcripts
from app.coding import service as coding
from app.coding.blindness import is_at_work_on
from app.coding.models import Purpose, SuggestionView, TagView
from app.fields import Id, Line
from app.interviews import service as interviews
from app.interviews.models import Interview
from app.interviews.queries import heading, headings, matching
from app.results import service
from app.results.tables import Tables
from app.scoring import service as scoring
from app.studies import members
from app.web.access import Db, Researcher
from app.web.pages import render
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}")


@router.get("/narratives")
def narratives_page(
    request: Request, db: Db, member: Researcher, q: Line = "", page: PageNumber = 1
) -> Response:
    progress = scoring.progress(db, member.study)
    shown = paged(db, matching(headings(member.study), q), page)
    return render(
        request,
        "results/narratives.html",
        page=shown,
        q=q,
        results=service.results(db, member.study, shown.rows),
        tables=Tables.of(db, member.study),
        progress=progress,
    )


@router.get("/narratives/{narrative_id}")
def narrative_page(
    request: Request, db: Db, member: Researcher, narrative_id: Id, coding_id: Id = 0
) -> Response:
    study = member.study
    (result,) = service.results(db, study, [heading(db, headings(study), narrative_id)])
    codes = codebooks.codes_of(db, study)
    codings = coding.of_narrative(db, narrative_id)
    blind = is_at_work_on(db, member, narrative_id)
    unchecked = result.narrative.in_check_sample and not result.final
    model_id = None if blind or unchecked else study.model_id
    if model_id and result.predicted:
        exposure.note(db, member, SuggestionView, [narrative_id])
    shown = min(
        (c for c in codings if not blind or c.coder_id == member.user_id),
        key=lambda c: (
            c.id != coding_id,
            c.purpose is not Purpose.CONSENSUS,
            c.purpose is not Purpose.PRIMARY,
        ),
        default=None,
    )
    state = transcripts.state(db, study, shown, editable=False) if shown else {"marks": []}
    if state["marks"] and shown and shown.coder_id != member.user_id:
        exposure.note(db, member, TagView, [narrative_id])
    db.commit()
    return render(
        request,
        "results/narrative.html",
        result=result,
        tables=Tables.of(db, study),
        turns=transcripts.lay_out(db, narrative_id, codes, model_id),
        data=state | {"codes": transcripts.script_codes(codes)},
        codes=codes,
        codings=codings,
        shown=shown,
        blind=blind,
        suggests=bool(model_id),
        team=members.of_study(db, study),
    )


@router.get("/participants")
def participants_page(
    request: Request, db: Db, member: Researcher, q: Line = "", page: PageNumber = 1
) -> Response:
    shown = paged(db, service.participants(member.study, q), page)
    theirs = headings(member.study).where(Interview.participant_id.in_([p.id for p in shown.rows]))
    results = defaultdict(list)
    for result in service.results(db, member.study, db.execute(theirs).all()):
        results[result.narrative.participant_id].append(result)
    tables = Tables.of(db, member.study)
    return render(
        request, "results/participants.html", page=shown, q=q, results=results, tables=tables
    )


@router.get("/participants/{participant_id}")
def participant_page(request: Request, db: Db, member: Researcher, participant_id: Id) -> Response:
    theirs = headings(member.study).where(Interview.participant_id == participant_id)
    return render(
        request,
        "results/participant.html",
        participant=interviews.participant(db, member.study, participant_id),
        results=service.results(db, member.study, db.execute(theirs).all()),
        tables=Tables.of(db, member.study),
    )
