import pytest

from wordle_lib import prepare_data


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    assert prepare_data.main(["--output_dir", str(folder), "--num_sft", "8"]) == 0
    return folder
