"""Accounts and memberships: how people get in, and how they are shut out."""

import getpass

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from disambig.errors import InputError
from disambig.models import Invitation, Member, Project, SignInLink, Token
from disambig.models.secrets import digest_of


@transaction.atomic
def sign_in_path() -> str | None:
    """A link into the first account, for whoever starts the server. It voids the earlier ones."""
    SignInLink.objects.all().delete()
    user = User.objects.order_by("pk").first() or User.objects.create_user(_own_name())
    return reverse("enter", args=[SignInLink(user=user).issue()]) if user.is_active else None


def _own_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "owner"


def redeem_sign_in(secret: str) -> User | None:
    links = SignInLink.objects.filter(created__gt=timezone.now() - SignInLink.LIFE, user__is_active=True)
    link = links.filter(digest=digest_of(secret)).select_related("user").first()
    return link.user if link and link.delete()[0] else None


def named(name: str) -> User | None:
    """The account with this name, in any letter case."""
    return User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()


def password_path(name: str) -> str:
    """A link that sets the account's password. The account is made, or let in again, if need be."""
    user = named(name) or _new_user(name)
    user.is_active = True
    user.save()
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset_password", args=[uid, default_token_generator.make_token(user)])


def _new_user(name: str) -> User:
    user = User(username=name)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    return user


@transaction.atomic
def disable(name: str) -> None:
    user = named(name)
    if user is None:
        raise InputError(f"There is no account named {name}.")
    user.is_active = False
    user.set_unusable_password()  # which also voids its sessions and password links
    user.save()
    for member in Member.objects.filter(user=user):
        _revoke_grants(member)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(created__gt=timezone.now() - Invitation.LIFE)


def adds_nothing(invitation: Invitation, user: User) -> bool:
    """Whether the user has the offered role already, or a higher one."""
    return invitation.project.members.filter(user=user, role__gte=invitation.role).exists()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Use the invitation up. It never lowers a member's role."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise InputError("This invitation has been used or withdrawn.")
    Member.objects.get_or_create(project=invitation.project, user=user, defaults={"role": invitation.role})
    invitation.project.members.filter(user=user, role__lt=invitation.role).update(role=invitation.role)


@transaction.atomic
def set_role(member: Member, role: Member.Role | None) -> None:
    """With no role, the member leaves the project."""
    if role != Member.Role.OWNER:
        _require_another_owner(member.project, member)
        _revoke_grants(member)
    if role is None:
        member.delete()
    else:
        Member.objects.filter(pk=member.pk).update(role=role)


def _require_another_owner(project: Project, member: Member) -> None:
    owners = project.members.select_for_update().filter(role=Member.Role.OWNER).order_by("pk")
    if not any(owner != member and owner.user.is_active for owner in owners):
        raise InputError("A project needs an owner. Make someone else an owner first.")


def _revoke_grants(member: Member) -> None:
    Invitation.objects.filter(maker=member).delete()
    Token.objects.filter(maker=member).delete()
