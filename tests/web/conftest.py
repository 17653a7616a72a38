import pytest
from django.utils import translation
from site_examples import SiteClient, create_course, create_exam

from cas_pipeline.web.tasks import pool


@pytest.fixture(autouse=True)
def in_process_tasks(request, monkeypatch):
    """Runs tasks in the test's process, which has the models loaded. Tests marked slow use the worker process."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(pool.task_pool, "run", lambda function, *arguments, timeout: function(*arguments))


@pytest.fixture(autouse=True)
def default_language():
    """Resets the language that a request has activated in the test's thread."""
    yield
    translation.deactivate()


@pytest.fixture
def teacher(db):
    return SiteClient("teacher", "instructor")


@pytest.fixture
def administrator(db):
    return SiteClient("head", "administrator")


@pytest.fixture
def ann(db):
    return SiteClient("ann")


@pytest.fixture
def ben(db):
    return SiteClient("ben")


@pytest.fixture
def course(teacher, ann, ben):
    return create_course(teacher, ann, ben)


@pytest.fixture
def exam(course):
    """An open exam with two questions, worth two points and one point."""
    return create_exam(course)
