"""Warm a model up on the reference player's dialogues, so that it writes the tag at all.

python -m wordle_lib.prepare_data --num_sft 200
python examples/trl/sft.py
"""

import argparse

import torch
from datasets import Dataset
from trl import SFTConfig, SFTTrainer


def make_trainer(argv: list[str] | None = None) -> SFTTrainer:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--data", default="data/wordle_sft.parquet")
    parser.add_argument("--out", default="checkpoints/sft")
    parser.add_argument("--steps", type=int, default=60)
    args = parser.parse_args(argv)

    config = SFTConfig(
        output_dir=args.out,
        max_steps=args.steps,
        per_device_train_batch_size=2,
        learning_rate=2e-4,
        lr_scheduler_type="constant",
        gradient_checkpointing=False,
        logging_steps=1,
        save_steps=10,
        save_only_model=True,
        report_to="none",
        use_cpu=not torch.cuda.is_available(),
        bf16=torch.cuda.is_available(),
    )
    return SFTTrainer(args.model, config, train_dataset=Dataset.from_parquet(args.data))


if __name__ == "__main__":
    trainer = make_trainer()
    trainer.train()
    trainer.save_model()
