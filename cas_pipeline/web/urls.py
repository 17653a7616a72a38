from django.contrib import admin
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path, reverse_lazy
from django.views.i18n import set_language

from cas_pipeline.web.views import accounts, api, attempts, courses, exams, results, review

_PASSWORD_TEMPLATE = {"template_name": "registration/password.html"}

urlpatterns = [
    path("", courses.show_home, name="home"),
    path("login/", auth.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("language/", login_not_required(set_language), name="language"),
    path("setup/<token>/", accounts.create_administrator, name="setup"),
    path("password/", accounts.ChangePasswordView.as_view(**_PASSWORD_TEMPLATE), name="password"),
    path(
        "reset/<uidb64>/<token>/",
        auth.PasswordResetConfirmView.as_view(success_url=reverse_lazy("login"), **_PASSWORD_TEMPLATE),
        name="reset",
    ),
    path("tokens/", accounts.edit_tokens, name="tokens"),
    path("people/", accounts.upload_users, name="import_users"),
    path("admin/", admin.site.urls),
    path("api/grade", api.handle_grade_request, name="api"),
    path("enrol/", courses.enrol_user, name="enrol"),
    path("sit/<int:pk>/", attempts.show_student_exam, name="sit"),
    path("sit/<int:pk>/start/", attempts.start_attempt, name="start"),
    path("sit/<int:pk>/save/", attempts.autosave_answers, name="save"),
    path("sit/<int:pk>/submit/", attempts.submit_attempt, name="submit"),
    path("courses/new/", courses.create_course, name="new_course"),
    path("courses/<int:pk>/", courses.show_course, name="course"),
    path("courses/<int:pk>/settings/", courses.edit_course, name="course_settings"),
    path("courses/<int:pk>/terms/", courses.edit_terms, name="terms"),
    path("courses/<int:pk>/exams/new/", exams.create_exam, name="new_exam"),
    path("courses/<int:pk>/exams/upload/", exams.upload_answers, name="upload"),
    path("exams/<int:pk>/", exams.show_exam, name="exam"),
    path("exams/<int:pk>/settings/", exams.edit_exam, name="exam_settings"),
    path("exams/<int:pk>/preview/", attempts.preview_exam, name="preview"),
    path("exams/<int:pk>/publish/", exams.publish_exam, name="publish"),
    path("exams/<int:pk>/close/", exams.close_exam, name="close"),
    path("exams/<int:pk>/release/", exams.release_results, name="release"),
    path("exams/<int:pk>/delete/", exams.delete_exam, name="delete_exam"),
    path("exams/<int:pk>/questions/new/", exams.create_question, name="new_question"),
    path("exams/<int:pk>/review/", review.redirect_to_next_group, name="review"),
    path("exams/<int:pk>/results/", results.list_totals, name="results"),
    path("exams/<int:pk>/statistics/", results.show_statistics, name="statistics"),
    path("exams/<int:pk>/copies/", results.list_plagiarism, name="plagiarism"),
    path("exams/<int:pk>/history/", results.list_grade_changes, name="history"),
    path("exams/<int:pk>/export.<extension>", results.export_grades, name="export"),
    path("questions/<int:pk>/", exams.edit_question, name="question"),
    path("questions/<int:pk>/up/", exams.move_question_up, name="move_question"),
    path("questions/<int:pk>/delete/", exams.delete_question, name="delete_question"),
    path("questions/<int:pk>/answers/", review.list_groups, name="answers"),
    path("answers/<int:pk>/", review.review_group, name="group"),
    path("attempts/<int:pk>/", attempts.show_attempt, name="attempt"),
]
