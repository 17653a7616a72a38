"""The first administrator, passwords, API tokens and the import of users."""

import secrets
from collections.abc import Mapping
from contextlib import suppress

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.forms import modelform_factory
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from cas_pipeline.web.forms.courses import UserImportForm
from cas_pipeline.web.models import ApiToken, User
from cas_pipeline.web.permissions import require_user
from cas_pipeline.web.services.accounts import get_setup_token, import_users
from cas_pipeline.web.views import get_form_data, render_form

TokenForm = modelform_factory(ApiToken, fields=["name"])
AdministratorForm = modelform_factory(User, UserCreationForm)


class ChangePasswordView(SuccessMessageMixin, PasswordChangeView):
    success_url, success_message = reverse_lazy("home"), _("Your password has been changed.")


def get_lockout_username(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """Return the name under which django-axes counts failed logins: the same for all spellings of an account."""
    name = User.normalize_username((credentials or request.POST).get("username") or "").replace("\0", "").strip()
    with suppress(User.DoesNotExist):
        name = User.objects.get_by_natural_key(name).username
    return name.casefold()[:150]


@login_not_required
def create_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, get_setup_token()):
        raise Http404
    form = AdministratorForm(*get_form_data(request), instance=User(role=User.Role.ADMINISTRATOR))
    if form.is_valid():
        login(request, form.save(), "django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render_form(request, form, _("Create the administrator"), _("Create"))


@require_user(lambda user: user.can_teach)
def edit_tokens(request: HttpRequest) -> HttpResponse:
    if (revoked_pk := request.POST.get("revoke", "")).isdecimal():
        request.user.tokens.filter(pk=revoked_pk[:18]).delete()
        return redirect("tokens")
    token = secrets.token_urlsafe(32)
    form = TokenForm(*get_form_data(request), instance=ApiToken(user=request.user, digest=ApiToken.hash_token(token)))
    if not form.is_valid():
        return render(request, "site/tokens.html", {"form": form})
    form.save()
    return render(request, "site/tokens.html", {"form": TokenForm(), "token": token})


@require_user(lambda user: user.is_superuser)
def upload_users(request: HttpRequest) -> HttpResponse:
    form = UserImportForm(*get_form_data(request))
    if form.is_valid():
        try:
            new_users = import_users(form.rows, form.cleaned_data["course"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return render(request, "site/imported_users.html", {"new_users": new_users, "row_count": len(form.rows)})
    return render_form(request, form, _("Import people"), _("Import"))


def show_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403.html", status=403)
