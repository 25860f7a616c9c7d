import shutil
import subprocess

import pytest

from arena.tools.kits import LANGUAGES, write_kit
from arena.tools.protos import write_protos


@pytest.mark.skipif(not shutil.which("protoc"), reason="protoc is not installed")
def test_the_protos_compile_from_their_folder_alone(desk):
    desk.arena("proto", "proto")
    # protoc looks for protobuf's own files beside itself, so a copy of it finds none.
    protoc = shutil.copy(shutil.which("protoc"), desk.path)
    sources = [it.relative_to(desk.path) for it in desk.path.glob("proto/arena/**/*.proto")]
    command = [protoc, "-I", "proto", "--ruby_out=.", *sources]
    subprocess.run(command, cwd=desk.path, check=True)
    assert "google/protobuf/any_pb" in (desk.path / "arena/wire/v1/bot_pb.rb").read_text()
    assert len(list(desk.path.glob("arena/**/*.rb"))) == len(sources) == 3


@pytest.mark.parametrize("language", sorted({*LANGUAGES} - {"python", "c"}))
def test_a_kit_gets_no_second_copy_of_protobufs_own_file(tmp_path, language):
    write_kit(language, tmp_path)
    write_protos(tmp_path / "proto")
    assert [it.name for it in (tmp_path / "proto").iterdir()] == ["arena"]
