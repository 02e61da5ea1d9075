"""Work that is sent to another process."""

from functools import partial

from galton.jobs.queue import JobQueue


def echo(message, context):
    return message


def test_what_is_sent_to_another_process_is_sent_as_it_was():
    queue, message, jobs = JobQueue(), [], []
    for number in range(50):
        message.append(number)
        jobs.append(queue.submit("Echoing", partial(echo, message)))
    queue.finish(60)
    assert [len(job.outcome()) for job in jobs] == list(range(1, 51))
