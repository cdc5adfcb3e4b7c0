"""A standalone Spark master with two workers, on loopback, from the pyspark package."""

import os
import re
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyspark

_LOOPBACK = ("--host", "127.0.0.1", "--port", "0", "--webui-port", "0")
_START_SECONDS = 120
# One executor on each worker, and no task before both are there.
PROPERTIES = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.executor.memory": "1g",
    "spark.cores.max": 2,
    "spark.scheduler.minRegisteredResourcesRatio": 1.0,
    "spark.sql.shuffle.partitions": 2,
}


@contextmanager
def standalone_cluster(folder):
    """Yields the master's address. Each worker keeps its executors' logs in a folder of its own."""
    folder.mkdir(parents=True)
    with ExitStack() as stack:
        log = stack.enter_context(_daemon(folder / "master.log", "master.Master"))
        master = _await(log, r"Starting Spark master at (spark://\S+)")
        for name in ("worker1", "worker2"):
            options = ("--cores", "1", "--memory", "1g", "--work-dir", folder / name, master)
            log = stack.enter_context(_daemon(folder / f"{name}.log", "worker.Worker", *options))
            _await(log, "(Successfully registered)")
        yield master


@contextmanager
def _daemon(log, name, *options):
    home = Path(pyspark.__file__).parent
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false",
    }
    command = [home / "bin" / "spark-class", f"org.apache.spark.deploy.{name}", *_LOOPBACK]
    with log.open("w") as file:
        process = subprocess.Popen(
            [*command, *options], env=environment, stdout=file, stderr=file, start_new_session=True
        )
    try:
        yield log
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _await(log, pattern):
    for _ in range(2 * _START_SECONDS):
        if found := re.search(pattern, log.read_text()):
            return found[1]
        time.sleep(0.5)
    raise TimeoutError(log.read_text()[-2000:])
