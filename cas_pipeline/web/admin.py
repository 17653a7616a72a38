"""The administration pages for users, courses and enrolment. They expose neither answers nor grades."""

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from cas_pipeline.web.models import Course, User

admin.site.site_header = admin.site.site_title = _("Exam site")
admin.site.index_title = _("Users and courses")
admin.site.unregister(Group)
PROFILE_FIELDS = ("first_name", "last_name", "email", "role")


@admin.register(User)
class SiteUserAdmin(UserAdmin):
    change_list_template = "site/user_list.html"
    list_display = ("username", "last_name", "first_name", "role", "is_active")
    list_filter = ("role", "is_active", "enrolled_courses")
    fieldsets = [(None, {"fields": ("username", "password", *PROFILE_FIELDS, "is_active")})]
    add_fieldsets = [(None, {"fields": ("username", *PROFILE_FIELDS, "password1", "password2")})]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> tuple[str, ...]:
        """Administrators cannot demote or deactivate themselves, so one always remains."""
        return ("role", "is_active") if obj == request.user else ()

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def get_form(self, request: HttpRequest, obj: User | None = None, **kwargs: object) -> type[forms.ModelForm]:
        class UniqueUsernameForm(super().get_form(request, obj, **kwargs)):  # type: ignore[misc]
            def clean_username(self) -> str:
                username = self.cleaned_data["username"]
                if User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).exists():
                    raise self.instance.unique_error_message(User, ["username"])
                return username

        return UniqueUsernameForm


@admin.register(Course)
class CourseAdmin(admin.ModelAdmin):
    list_display = ("title", "language", "code", "enrolment_open")
    search_fields = ("title",)
    filter_horizontal = ("instructors", "students")
