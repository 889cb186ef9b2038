"""Multi-turn GRPO on Wordle with TRL. The defaults are small enough to try on a CPU.

python -m wordle_lib.prepare_data --num_sft 200
python examples/trl/sft.py
python examples/trl/grpo.py --model checkpoints/sft
"""

import argparse
from functools import partial

import torch
from trl import GRPOConfig, GRPOTrainer

from wordle_lib.trainers.trl import load_games, reward_function, rollout


def make_trainer(argv: list[str] | None = None) -> GRPOTrainer:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--data", default="data/wordle_train.parquet")
    parser.add_argument("--out", default="checkpoints/grpo")
    parser.add_argument("--reward", default="four-part", help="or three-part, or file.py:function")
    parser.add_argument("--steps", type=int, default=2)
    parser.add_argument("--groups", type=int, default=2, help="secrets per step")
    parser.add_argument("--group-size", type=int, default=4)
    parser.add_argument("--reply-tokens", type=int, default=16)
    args = parser.parse_args(argv)

    config = GRPOConfig(
        output_dir=args.out,
        max_steps=args.steps,
        num_generations=args.group_size,
        per_device_train_batch_size=args.group_size,
        gradient_accumulation_steps=args.groups,
        max_completion_length=6 * (args.reply_tokens + 48),  # six replies and their feedback
        reward_weights=[1.0, 0.0],  # the second reward is logged, not trained on
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=not torch.cuda.is_available(),
        bf16=torch.cuda.is_available(),
    )
    other = "four-part" if args.reward == "three-part" else "three-part"
    return GRPOTrainer(
        model=args.model,
        args=config,
        train_dataset=load_games(args.data),
        reward_funcs=[reward_function(args.reward), reward_function(other)],
        rollout_func=partial(rollout, max_reply_tokens=args.reply_tokens),
    )


if __name__ == "__main__":
    trainer = make_trainer()
    trainer.train()
    trainer.save_model()
