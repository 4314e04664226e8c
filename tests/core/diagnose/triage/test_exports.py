"""A log that a service has exported gives the verdict of the plain one, or is refused."""

import csv
import io
import json
import re
import subprocess
import time

import pytest

import support
from core.cli.runner import cuerr
from core.diagnose.triage.samples import JOBS, triage, write

START = 1741082400  # 2025-03-04T10:00:00Z
STEPS = [f"step {step} loss 2.0" for step in range(9)]
FAILURE = "[rank1]: torch.OutOfMemoryError: CUDA out of memory."
CHECK = "CUDA error at solver.cu:42: out of memory"


def dated(lines, milliseconds_apart=1):
    """Return each line with its time in milliseconds."""
    return [(START * 1000 + index * milliseconds_apart, line) for index, line in enumerate(lines)]


def iso(milliseconds):
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{fraction:03}Z"


def google_entries(records):
    """All is ERROR, as standard error is on GKE."""
    return [
        {
            "insertId": f"k{index}",
            "logName": "projects/demo/logs/stderr",
            "receiveTimestamp": iso(moment + 4000),
            "resource": {"labels": {"container_name": "trainer"}, "type": "k8s_container"},
            "severity": "ERROR",
            "textPayload": line,
            "timestamp": iso(moment),
        }
        for index, (moment, line) in enumerate(records)
    ]


def google_lines(records):
    return "".join(f"{json.dumps(entry)}\n" for entry in google_entries(records))


def google(records):
    return json.dumps(google_entries(records), indent=2) + "\n"


def google_csv(records):
    table = io.StringIO()
    rows = (("ERROR", line, iso(moment)) for moment, line in records)
    csv.writer(table).writerows([("severity", "textPayload", "timestamp"), *rows])
    return table.getvalue()


def google_yaml(records):
    return "".join(
        f"---\nresource:\n  type: k8s_pod\ntextPayload: '{line}'\ntimestamp: '{iso(moment)}'\n"
        for moment, line in records
    )


def cloudwatch(records):
    events = [
        {"timestamp": moment, "message": line, "ingestionTime": moment + 4000}
        for moment, line in records
    ]
    return json.dumps({"events": events, "nextForwardToken": "f/38/s"}, indent=4) + "\n"


def journal(records):
    entries = (
        {"__REALTIME_TIMESTAMP": f"{moment}000", "PRIORITY": "6", "MESSAGE": line}
        for moment, line in records
    )
    return "".join(
        json.dumps(entry, indent="\t", separators=(",", " : ")) + "\n" for entry in entries
    )


INDENTED = [google, cloudwatch, journal]
EXPORTS = [*INDENTED, google_lines, google_csv]


def verdict_of(text):
    return triage(input=text.encode())


@pytest.fixture(scope="module")
def plain_jobs(tmp_path_factory):
    """The samples that are one program's output, with no time or record of their own."""
    folder = tmp_path_factory.mktemp("plain")
    return {
        name: write(folder, job.text)[0].read_text().splitlines()
        for name, job in JOBS.items()
        if not re.search(r'(?m)^--- \S+$|\d\d:\d\d|^\s*["{]|^\[ *\d+\.\d+\]', job.text)
    }


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_the_plain_log_s_cause_and_rank(plain_jobs, export):
    assert len(plain_jobs) > 100
    verdicts = {name: verdict_of(export(dated(lines))) for name, lines in plain_jobs.items()}
    found = {name: (verdict["cause"], verdict["rank"]) for name, verdict in verdicts.items()}
    assert found == {name: (JOBS[name].cause, JOBS[name].rank) for name in plain_jobs}


@pytest.mark.parametrize("export", INDENTED)
@pytest.mark.parametrize(
    "save",
    [
        str,
        str.rstrip,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text[: text.index(FAILURE) + len(FAILURE) + 1],
    ],
    ids=["whole", "no last newline", "windows", "cut short"],
)
def test_the_evidence_has_the_line_that_an_editor_shows(export, save):
    text = save(export(dated([*STEPS * 2000, FAILURE])))
    [evidence] = verdict_of(text)["evidence"]
    assert evidence["text"] == FAILURE
    assert evidence["log_line"] == text[: text.index(FAILURE)].count("\n") + 1


@pytest.mark.parametrize("export", INDENTED)
def test_an_export_may_come_through_a_pipe_in_pieces(export):
    text = export(dated([*STEPS, FAILURE]))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([support.COMMAND, "triage", "--json"], **pipes) as process:
        process.stdin.write(text[:30])
        process.stdin.flush()
        time.sleep(0.1)
        output, _ = process.communicate(text[30:])
    assert json.loads(output) == verdict_of(text)
    assert json.loads(output)["time"].startswith("2025-03-04T10:00:00")


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_with_its_newest_lines_first_is_refused(export):
    result = cuerr("triage", input=export(dated([*STEPS, FAILURE])[::-1]), status=2)
    assert (result.stdout, "newest lines first" in result.stderr) == ("", True)


def exported(texts, times):
    records = ({"time": time, "log": text} for text, time in zip(texts, times, strict=True))
    return [f"{json.dumps(record)}\n" for record in records]


@pytest.mark.parametrize("form", ["2025-03-04T10:{:02}:00Z", "2025-03-04T10:00:00.{:02}Z"])
def test_a_reversed_log_is_known_by_times_of_any_precision(form):
    texts = [*STEPS, FAILURE]
    lines = exported(texts, map(form.format, range(len(texts))))
    assert triage(input="".join(lines).encode())["cause"] == "out_of_memory"
    result = cuerr("triage", input="".join(reversed(lines)), status=2)
    assert (result.stdout, "newest lines first" in result.stderr) == ("", True)


def test_ranks_logs_end_to_end_are_not_taken_for_a_reversed_one():
    times = [f"2025-03-04T10:{minute:02}:00Z" for minute in range(3)] * 16
    lines = exported(["step 1 loss 2.0"] * len(times), times)
    assert triage(input="".join(lines).encode(), status=1)["cause"] == "none"


def test_an_export_in_yaml_is_refused():
    result = cuerr("triage", input=google_yaml(dated([*STEPS, FAILURE])), status=2)
    assert (result.stdout, "export it as JSON" in result.stderr) == ("", True)


@pytest.mark.parametrize(
    "text",
    [
        "runs:\n- text: a\n  time: 12.5\n- text: b\n  time: 3.5\n",
        json.dumps([{"text": "a", "time": seconds} for seconds in (9.5, 8.5, 7.5)], indent=2),
    ],
    ids=["yaml", "json"],
)
def test_results_with_durations_are_no_export(text):
    assert triage(input=text.encode(), status=1)["cause"] == "none"


@pytest.mark.parametrize("export", EXPORTS)
def test_output_that_arrives_with_a_failed_check_may_have_been_buffered(export):
    def cause(milliseconds_apart):
        return verdict_of(export(dated([CHECK, *STEPS], milliseconds_apart)))["cause"]

    assert (cause(1), cause(5000)) == ("out_of_memory", "none")


def test_a_number_beside_a_message_is_work_only_if_it_counts_steps():
    def cause(key):
        lines = [{"msg": FAILURE, key: 0}, *({"msg": "", key: number} for number in range(1, 40))]
        return verdict_of("".join(f"{json.dumps(line)}\n" for line in lines))["cause"]

    assert (cause("offset"), cause("step")) == ("out_of_memory", "none")


@pytest.mark.parametrize("word", ["Killed", "Terminated", "Aborted"])
@pytest.mark.parametrize("indent", [None, 2])
class TestAShellsWordForASignal:
    def cause(self, record, indent):
        return verdict_of("\n".join([*STEPS, json.dumps(record, indent=indent), ""]))["cause"]

    @pytest.mark.parametrize("others", [{}, {"trial": 3}, {"msg": "trial 3 is over"}])
    def test_is_no_failure_as_the_name_of_a_state(self, word, indent, others):
        assert self.cause({"state": word, **others}, indent) == "none"

    @pytest.mark.parametrize(
        ("key", "form"), [("log", "{}"), ("stderr", "{}"), ("seen", "{}\n"), ("seen", "a\n{}")]
    )
    def test_is_one_as_a_line_of_output(self, word, indent, key, form):
        cause = self.cause({"state": "over", key: form.format(word)}, indent)
        assert cause == verdict_of(f"{word}\n")["cause"] != "none"
