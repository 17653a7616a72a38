"""What the pipeline `llm` sends to a server, and what it stores about it."""

import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from fake_llm_server import create_error, create_reply
from openpyxl import load_workbook

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.descriptor import pipeline_descriptor
from cas_pipeline.io.checksums import hash_content

pytestmark = pytest.mark.slow
ANSWERS = {
    "It is lighter than the same volume of water.": "correct",
    "Frozen water has a lower density.": "correct",
    "Because it is very cold.": "incorrect",
    "The wind pushes it upwards.": "incorrect",
    "Its molecules are further apart.": "",
    "There is air trapped inside.": "",
    "The salt carries it.": "",
}
GRADE = "grade class.csv --language en --pipeline llm"


@pytest.fixture(autouse=True)
def class_table(tmp_path, monkeypatch):
    monkeypatch.setattr("cas_components.llm.cache.user_cache_path", lambda name: tmp_path / "cache")
    rows = [
        {"id": f"row-{index}", "student": f"Private Name{index}", "question_id": "private-question"}
        | {"question": "Why does ice float?", "target": "Ice is less dense than water."}
        | {"answer": answer, "label": label, "email": f"private{index}@school.example"}
        for index, (answer, label) in enumerate(ANSWERS.items())
    ]
    pd.DataFrame(rows).to_csv(tmp_path / "class.csv", index=False)


def read_all_files(directory):
    """Include the members of workbooks and array files."""
    contents = []
    for path in filter(Path.is_file, directory.rglob("*")):
        contents.append(path.read_bytes())
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                contents += map(archive.read, archive.namelist())
    return b"".join(contents).decode(errors="replace")


def list_sent_answers(server):
    return [answer for request in server.prompt_requests for answer in ANSWERS if answer in request.last_message]


def test_no_name_or_id_is_sent_and_no_credential_is_stored(command, llm_server, monkeypatch, tmp_path):
    monkeypatch.setenv("CAS_PIPELINE_LLM_API_KEY", "secret-key")
    url_with_password = llm_server.url.replace("//", "//anna:secret-password@")
    outputs = [
        command(f"{GRADE} --bind llm={llm_server.url} --xmi --out results"),
        command(f"train class.csv --language en --pipeline llm --bind llm={url_with_password} --out model"),
    ]
    assert [status for status, _ in outputs] == [0, 0]
    assert set(list_sent_answers(llm_server)) == set(ANSWERS)
    sent, stored = json.dumps(llm_server.requests).lower(), read_all_files(tmp_path) + str(outputs)
    assert [word for word in ("private", "row-", "class.csv") if word in sent] == []
    assert [word for word in ("secret-", llm_server.url.removeprefix("http://")) if word in stored] == []


def test_a_model_names_its_language_model_but_never_causes_a_request(command, llm_server, tmp_path):
    command(f"train class.csv --language en --pipeline llm --bind llm={llm_server.url} --out model")
    # Whoever passes a model on can edit it, and update its checksum.
    [descriptor], metadata = (tmp_path / "model").glob("*.xml"), tmp_path / "model" / "model.json"
    content = descriptor.read_bytes().replace(b"server://", llm_server.url.encode())
    descriptor.with_name(name := f"pipeline-{hash_content(content, 12)}.xml").write_bytes(content)
    metadata.write_text(metadata.read_text().replace(descriptor.name, name))
    llm_server.requests.clear()
    for options in ("", "--pipeline llm"):
        status, output = command(f"grade class.csv --model model {options} --out results")
        assert (status, "'tiny' on a server" in output, "--bind llm=URL" in output) == (2, True, True)
    assert llm_server.requests == []
    assert command(f"grade class.csv --model model --bind llm={llm_server.url} --out results")[0] == 0


def test_unscored_answers_are_reviewed_and_a_rerun_repeats_only_a_failed_request(command, llm_server):
    reply = create_reply({"1": 0.6, "0": 0.3, "2": 0.1})
    responses = {
        "The salt carries it.": create_error(400, "Filtered"),
        "There is air trapped inside.": create_reply(content="I cannot say."),
    }
    llm_server.respond = lambda request: next(
        (responses[key] for key in responses if key in request.last_message), reply
    )
    status, output = command(f"{GRADE} --bind llm={llm_server.url} --out results")
    assert (status, "HTTP 400: Filtered" in output) == (0, True)
    grades = pd.read_csv("results/grades.csv", index_col="answer")
    assert set(grades.index[grades.review_reason == ReviewReason.LLM_FAILED.value]) == set(responses)
    llm_server.requests.clear()
    llm_server.respond = lambda request: reply
    command(f"{GRADE} --bind llm={llm_server.url} --out results")
    assert list_sent_answers(llm_server) == ["The salt carries it."]


@pytest.mark.parametrize("workers", [0, 2])
def test_a_refusing_server_ends_the_command_which_then_resumes(command, llm_server, monkeypatch, workers):
    monkeypatch.setenv("CAS_PIPELINE_LLM_CONCURRENCY", "1")
    reply, line = create_reply({"1": 1}), f"{GRADE} --bind llm={llm_server.url} --workers {workers} --out results"
    llm_server.respond = lambda request: reply if len(llm_server.prompt_requests) <= 2 else create_error(401, "Expired")
    status, output = command(line)
    assert (status, "Set CAS_PIPELINE_LLM_API_KEY" in output, len(llm_server.prompt_requests)) == (2, True, 3)
    finished_bodies = [request.body for request in llm_server.prompt_requests[:2]]
    llm_server.requests.clear()
    llm_server.respond = lambda request: reply
    assert command(line)[0] == 0
    assert [request for request in llm_server.prompt_requests if request.body in finished_bodies] == []


def test_a_descriptor_may_name_a_server(tmp_path):
    url = "http://localhost:11434/v1#qwen3:8b"
    content = pipeline_descriptor(load_pipeline("llm", bind={"llm": url}))
    (tmp_path / "served.xml").write_bytes(content.replace(b'<fileUrl py:verbatim="true">', b"<fileUrl>"))
    assert load_pipeline(tmp_path / "served.xml").bindings == {"llm": url}


def test_each_answer_is_sent_once_although_the_teacher_corrects_grades(command, llm_server):
    line = f"{GRADE} --set instructions/ask_model=false --bind llm={llm_server.url} --out results"
    command(line)
    assert sorted(list_sent_answers(llm_server)) == sorted(ANSWERS)
    workbook = load_workbook("results/grades.xlsx")
    header, *rows = workbook["grades"].iter_rows()
    rows[-1][[cell.value for cell in header].index("graded_by")].value = "AK"
    workbook.save("results/grades.xlsx")
    llm_server.requests.clear()
    status, output = command(line)
    assert (status, "kept 5 of the teacher's grades" in output, llm_server.prompt_requests) == (0, True, [])


def test_a_plain_server_decides_each_criterion(command, llm_server):
    Path("criteria.csv").write_text(
        "question,criterion_1,criterion_2,criterion_2_points,answer\n"
        "How does rain form?,Mentions evaporation.,Mentions condensation.,2,The cold vapour forms drops of rain."
    )
    llm_server.pages = {}
    llm_server.respond = lambda request: create_reply(content="0" if "evaporation" in request.last_message else "1")
    assert command(f"grade criteria.csv --language en --pipeline llm --bind llm={llm_server.url} --out results")[0] == 0
    [row] = pd.read_csv("results/grades.csv").itertuples()
    assert (row.score, row.criterion_1_met, row.criterion_2_met, row.review) == (2, False, True, True)
    assert len(llm_server.prompt_requests) == 3
