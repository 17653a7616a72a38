"""The import of users from a table."""

import pytest
from site_examples import SiteClient, build_upload, get_form_errors

from cas_pipeline.web.models import User


def get_usernames(users):
    return sorted(users.values_list("username", flat=True))


def test_a_german_class_list(administrator, course):
    table = "Klasse 7b\n\nBenutzername;Vorname;Name;Rolle\njuergen;Jürgen;Groß;\nmeier;Eva;Meier;Lehrerin\nANN;;;\n"
    page = administrator.post_form(
        "import_users", file=build_upload("7b.csv", table.encode("cp1252")), course=course.pk
    ).context
    assert [(str(user), user.role) for user, _ in page["new_users"]] == [
        ("Jürgen Groß (juergen)", "student"),
        ("Eva Meier (meier)", "instructor"),
    ]
    assert (get_usernames(course.students), get_usernames(course.instructors)) == (
        ["ann", "ben", "juergen"],
        ["meier", "teacher"],
    )
    assert SiteClient().post_form("login", username="juergen", password=page["new_users"][0][1]).status_code == 302


def test_a_given_password_is_used_and_not_shown_and_an_account_keeps_its_own(administrator, course):
    table = "username,password,course,role\neva,seven green trams,deutsch b1,\nann,seven green trams,,administrator\n"
    assert "green" not in administrator.post_form("import_users", file=build_upload("list.csv", table)).text
    assert course.students.get(username="eva").check_password("seven green trams")
    assert User.objects.values_list("password", "role").get(username="ann") == ("", "student")


def test_a_tutor_on_a_class_list_becomes_a_student_of_that_course(administrator, course):
    tutor = SiteClient("tutor", "instructor")
    administrator.post_form("import_users", file=build_upload("list.csv", "username\ntutor\n"), course=course.pk)
    assert (get_usernames(course.students), tutor.get_page("course", course).status_code) == (
        ["ann", "ben", "tutor"],
        404,
    )


@pytest.mark.parametrize(
    ("column", "row", "message"),
    [
        ("role", "eva,boss", "line 3: The role must be student, instructor or administrator."),
        ("course", "eva,Latin", "line 3: There must be exactly one course called “Latin”."),
        ("password", "eva,short", "line 3: This password is too short."),
        ("email", "eva,nowhere", "line 3: email address: Enter a valid email address."),
        ("email", ",eva@example.org", "line 3: username: This field cannot be blank."),
        ("first name", "eva,E\0va", "list.csv"),
    ],
)
def test_one_invalid_row_aborts_the_import(column, row, message, administrator):
    response = administrator.post_form(
        "import_users", file=build_upload("list.csv", f"username,{column}\nfine,\n{row}\n")
    )
    assert get_form_errors(response)[0].startswith(message)
    assert get_usernames(User.objects) == ["head"]


def test_a_table_without_user_names(administrator):
    response = administrator.post_form("import_users", file=build_upload("list.csv", "Vorname,Nachname\nEva,Meier\n"))
    assert get_form_errors(response) == [
        "list.csv: There is no column “username”. Add it, or rename the column that holds it."
    ]
