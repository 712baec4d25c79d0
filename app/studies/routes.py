"""The list of studies, and a study's team and settings."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.accounts import links
from app.fields import Id
from app.scoring import service as scoring
from app.studies import members, service
from app.studies.models import Rank
from app.studies.schemas import NewStudy, StudySettings
from app.web.access import Coder, Db, Owner, Researcher, SignedIn
from app.web.pages import redirect, render, saved, show_link

router = APIRouter()


@router.get("/")
def studies_page(request: Request, db: Db, user: SignedIn) -> Response:
    return render(request, "studies/list.html", memberships=members.of_user(db, user))


@router.get("/studies/new")
def new_study_page(request: Request, _: SignedIn) -> Response:
    return render(request, "studies/new.html")


@router.post("/studies")
def create_study(
    request: Request, db: Db, user: SignedIn, form: Annotated[NewStudy, Form()]
) -> Response:
    study = service.create(db, user, form)
    db.commit()
    return redirect(request, f"/studies/{study.id}/{'uploads' if study.starter else 'codebook'}")


@router.get("/studies/{study_id}")
def study_home(request: Request, member: Coder) -> Response:
    page = "codings" if member.rank is Rank.CODER else "narratives"
    return redirect(request, f"/studies/{member.study_id}/{page}")


@router.get("/studies/{study_id}/settings")
def settings_page(request: Request, member: Researcher) -> Response:
    return render(request, "studies/settings.html", newer=scoring.newer_starter(member.study))


@router.post("/studies/{study_id}/settings")
def change_settings(
    request: Request, db: Db, member: Researcher, form: Annotated[StudySettings, Form()]
) -> Response:
    service.change(db, member.study, form)
    return saved(request, db, "settings", "The settings are saved.")


@router.post("/studies/{study_id}/model")
def switch_model(request: Request, db: Db, member: Researcher) -> Response:
    scoring.use_current_starter(db, member.study)
    return saved(request, db, "narratives", "The whole study is being scored again.")


@router.post("/studies/{study_id}/delete")
def delete_study(request: Request, db: Db, member: Owner) -> Response:
    service.set_aside(db, member.study)
    return saved(request, db, "/", "The study is deleted. You can restore it below.")


@router.post("/deleted-studies/{study_id}/restore")
def restore_study(request: Request, db: Db, user: SignedIn, study_id: Id) -> Response:
    members.deleted_study(db, user, study_id).deleted_at = None
    db.commit()
    return redirect(request, f"/studies/{study_id}")


@router.post("/deleted-studies/{study_id}/delete")
def destroy_study(
    request: Request, db: Db, user: SignedIn, study_id: Id, name: Annotated[str, Form()]
) -> Response:
    service.destroy(db, members.deleted_study(db, user, study_id), name)
    db.commit()
    return redirect(request, "/", "The study is deleted for good.")


@router.get("/studies/{study_id}/team")
def team_page(request: Request, db: Db, member: Researcher) -> Response:
    team = members.of_study(db, member.study)
    invitations = links.open_invitations(db, member.study)
    return render(request, "studies/team.html", team=team, invitations=invitations)


@router.post("/studies/{study_id}/invitations")
def invite(request: Request, db: Db, member: Researcher, rank: Annotated[Rank, Form()]) -> Response:
    path = links.invitation(db, member, rank)
    db.commit()
    return show_link(request, path, f"lets one person join as {rank}, within a week")


@router.post("/studies/{study_id}/invitations/{link_id}/delete")
def withdraw_invitation(request: Request, db: Db, member: Researcher, link_id: Id) -> Response:
    links.withdraw_invitation(db, member.study, link_id)
    return saved(request, db, "team", "The invitation is withdrawn.")


@router.post("/studies/{study_id}/team/{user_id}")
def change_role(
    request: Request, db: Db, member: Owner, user_id: Id, rank: Annotated[Rank, Form()]
) -> Response:
    members.set_rank(db, member.study, user_id, rank)
    return saved(request, db, "/" if user_id == member.user_id else "team", "The role is changed.")


@router.post("/studies/{study_id}/team/{user_id}/delete")
def remove_member(request: Request, db: Db, member: Owner, user_id: Id) -> Response:
    page = "/" if user_id == member.user_id else "team"
    members.set_rank(db, member.study, user_id, None)
    return saved(request, db, page, "The member is removed. Their codings stay.")
