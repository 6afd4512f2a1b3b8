import json
import re
import tomllib
from importlib.resources import files

import jsonschema
import kubernetes_validate
import pytest
import yaml

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.configs.settings import Settings
from sqlchord.core.audit.trace import STAGES
from tests.service.compose import COMPOSE_FILE, ROOT

KUBERNETES = ROOT / "deploy" / "kubernetes"
KUBERNETES_VERSION = "1.33"


@pytest.fixture(scope="module")
def compose():
    return yaml.safe_load(COMPOSE_FILE.read_text())


@pytest.fixture(scope="module")
def manifests():
    listed = yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())["resources"]
    return [one for name in listed for one in yaml.safe_load_all((KUBERNETES / name).read_text())]


def test_the_compose_file_fits_its_schema(compose):
    schema = files("check_jsonschema") / "builtin_schemas" / "vendor" / "compose-spec.json"
    jsonschema.validate(compose, json.loads(schema.read_text()))
    services = compose["services"].values()
    assert all("healthcheck" in service for service in services)
    published = [port for service in services for port in service.get("ports", [])]
    assert published == ["127.0.0.1:8000:8000", "127.0.0.1:5555:5555"]


def test_the_manifests_fit_their_schemas(manifests):
    for manifest in manifests:
        assert kubernetes_validate.validate(manifest, KUBERNETES_VERSION, strict=True)
    misspelt = manifests[0] | {"spec": manifests[0]["spec"] | {"replica": 1}}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, KUBERNETES_VERSION, strict=True)


def test_the_deployments_run_the_commands_that_are_tested_from_compose(compose, manifests):
    pods = [one["spec"]["template"]["spec"] for one in manifests if one["kind"] == "Deployment"]
    commands = {pod["containers"][0]["name"]: pod["containers"][0]["command"] for pod in pods}
    names = (*STAGES, "api", "flower")
    assert commands == {name: compose["services"][name]["command"] for name in names}
    assert all(pod["securityContext"]["runAsNonRoot"] for pod in pods)


def test_every_variable_is_a_setting():
    text = "".join(file.read_text() for file in [COMPOSE_FILE, *KUBERNETES.iterdir()])
    named = {name.partition("__")[0].lower() for name in re.findall(r"SQLCHORD_(\w+)", text)}
    assert named - {*Settings.model_fields, *ModelSettings.model_fields} == set()


def test_the_image_holds_every_folder_of_the_package_and_is_not_root():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = set(project["tool"]["setuptools"]["package-dir"].values())
    dockerfile = (ROOT / "deploy" / "Dockerfile").read_text()
    let_in = (ROOT / "deploy" / "Dockerfile.dockerignore").read_text().split("\n")
    assert set(re.findall(r"^COPY (\w+) \1$", dockerfile, re.MULTILINE)) == folders
    assert {f"!{folder}" for folder in folders} <= set(let_in)
    assert re.search(r"^USER [1-9]", dockerfile, re.MULTILINE)
