"""verl's own dataset, workers and configuration. Only the model's server is scripted."""

import asyncio
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import verl.trainer.config
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from transformers import AutoTokenizer
from verl import DataProto
from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
from verl.experimental.reward_loop.reward_loop import RewardLoopWorker
from verl.trainer.ppo.core_algos import compute_grpo_outcome_advantage
from verl.trainer.ppo.ray_trainer import RayPPOTrainer
from verl.utils.config import validate_config
from verl.utils.dataset.multiturn_sft_dataset import MultiTurnSFTDataset
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
from verl.workers.rollout.replica import TokenOutput

from wordle_lib import guess_tag, replay
from wordle_lib.lab import group_advantages
from wordle_lib.rewards import four_part, three_part
from wordle_lib.trainers import read_rollouts

ROOT = Path(__file__).parents[2]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOKENIZER = AutoTokenizer.from_pretrained(MODEL)
REWARD = "reward.custom_reward_function"


@pytest.fixture(autouse=True)
def in_the_repository(monkeypatch):
    monkeypatch.setenv("PWD", str(ROOT))


def configure(*overrides):
    with initialize_config_dir(str(ROOT / "examples/verl"), version_base=None):
        return compose("qwen3_grpo", list(overrides))


class ScriptedServer:
    def __init__(self, replies):
        self.replies, self.sent, self.prompts = iter(replies), [], []

    async def generate(self, request_id, prompt_ids, sampling_params):
        tokens = [*TOKENIZER.encode(next(self.replies)), TOKENIZER.eos_token_id]
        tokens = tokens[: sampling_params["max_tokens"]]
        self.sent += tokens
        self.prompts.append(TOKENIZER.decode(prompt_ids))
        step = {"min_global_steps": len(self.prompts), "max_global_steps": len(self.prompts)}
        return TokenOutput(token_ids=tokens, log_probs=[-1.0] * len(tokens), extra_fields=step)


def roll_out(data, script, *overrides):
    """Play the first test row. `script` gives the model's replies for its secret."""
    config = configure(f"actor_rollout_ref.model.path={MODEL}", *overrides)
    row = RLHFDataset(str(data / "wordle_test.parquet"), TOKENIZER, config.data)[0]
    server = ScriptedServer(script(row["answer"]))

    async def run():
        rewards = RewardLoopWorker(config)
        handle = SimpleNamespace(compute_score=SimpleNamespace(remote=rewards.compute_score))
        worker = AgentLoopWorker(config, server, reward_loop_worker_handles=[handle])
        return await worker.generate_sequences(DataProto.from_single_dict(collate_fn([row])))

    out = asyncio.run(run())
    trained = out.batch["responses"][out.batch["response_mask"] == 1]
    assert trained.tolist() == server.sent
    return out, replay(row["answer"], out.non_tensor_batch["replies"][0]), server


def messy_win(secret):
    return ["Hmm.", guess_tag("slate") * 2, guess_tag("slate"), f"So: {guess_tag(secret)}"]


def test_the_shipped_configuration_composes_and_validates():
    config = configure()
    validate_config(config, use_reference_policy=True, use_critic=False)
    assert config.actor_rollout_ref.model.path == "Qwen/Qwen3-1.7B"

    def keys(tree, prefix=""):
        for key, value in tree.items():
            yield from keys(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]

    # Hydra lets a file add keys, so a misspelt one would be ignored in silence.
    ours = OmegaConf.to_container(OmegaConf.load(ROOT / "examples/verl/qwen3_grpo.yaml"))
    with initialize_config_dir(str(Path(verl.trainer.config.__file__).parent), version_base=None):
        theirs = OmegaConf.to_container(compose("ppo_trainer"))
    assert set(keys(ours)) - set(keys(theirs)) == {
        "hydra.searchpath",
        "defaults",
        "data.apply_chat_template_kwargs.enable_thinking",
    }


@pytest.mark.parametrize("reward", [four_part, three_part])
def test_a_game_is_played_masked_and_scored(data, reward):
    out, ep, server = roll_out(
        data,
        messy_win,
        f"{REWARD}.path=pkg://{reward.__name__}",
        "actor_rollout_ref.rollout.calculate_log_probs=true",
    )
    assert ep.replies == messy_win(ep.answer) and ep.won
    assert out.batch["rm_scores"].sum().item() == pytest.approx(reward.total(ep))
    assert {key: out.non_tensor_batch[key][0] for key in reward.WEIGHTS} == reward.score(ep)
    assert torch.equal(out.batch["rollout_log_probs"], -out.batch["response_mask"].float())
    assert [out.non_tensor_batch[f"{m}_global_steps"][0] for m in ("min", "max")] == [1, 4]
    assert all(turn.message in server.prompts[-1] for turn in ep.turns[:-1])
    assert ep.answer not in server.prompts[-1]


def test_a_students_reward_works_unchanged(data, tmp_path):
    (tmp_path / "mine.py").write_text("def reward(ep): return ep.won - ep.rejected / 8")
    out, _, _ = roll_out(
        data,
        messy_win,
        f"{REWARD}.path=pkg://wordle_lib.trainers.verl_reward",
        f"+{REWARD}.reward_kwargs.reward={tmp_path}/mine.py:reward",
    )
    assert out.batch["rm_scores"].sum().item() == 0.75


@pytest.mark.parametrize("budget, turns", [(2, 1), (20, 1), (50, 2)])
def test_the_loop_stops_at_the_token_budget(data, budget, turns):
    out, ep, _ = roll_out(data, messy_win, f"data.max_response_length={budget}")
    used = int(out.batch["attention_mask"][0, -budget:].sum())
    assert ep.turns_spent == turns and out.batch["response_mask"][0, used - 1] == 1


def test_a_reply_that_is_cut_off_is_closed_and_spends_its_turn(data):
    _, ep, server = roll_out(data, lambda secret: ["la " * 600, guess_tag(secret)])
    assert (ep.won, ep.rejected) == (True, 1)
    assert " la<|im_end|>" in server.prompts[1]


def test_verls_dump_scores_as_the_rollout_did(data, tmp_path):
    out, ep, _ = roll_out(data, messy_win)
    outputs = TOKENIZER.batch_decode(out.batch["responses"], skip_special_tokens=True)
    RayPPOTrainer._write_generations([""], outputs, [ep.answer], [0.0], {}, str(tmp_path), 7)
    [rollout] = read_rollouts(tmp_path)
    assert (rollout.step, rollout.game.episode().replies) == (7, ep.replies)


def test_our_advantages_equal_verls():
    rewards = np.random.default_rng(0).choice([0.2, 0.9, 1.45, 1.7], (5, 8))
    theirs, _ = compute_grpo_outcome_advantage(
        torch.tensor(rewards).reshape(-1, 1), torch.ones(40, 1), np.arange(5).repeat(8)
    )
    assert group_advantages(rewards).ravel() == pytest.approx(theirs.ravel().numpy(), abs=1e-9)


def test_verls_sft_dataset_trains_on_the_replies(data):
    config = OmegaConf.create({"max_length": 1024, "ignore_input_ids_mismatch": True})
    row = MultiTurnSFTDataset(str(data / "wordle_sft.parquet"), TOKENIZER, config)[0]
    trained = TOKENIZER.decode(row["input_ids"][row["loss_mask"] == 1])
    assert guess_tag("torse") in trained and "[GAME]" not in trained
