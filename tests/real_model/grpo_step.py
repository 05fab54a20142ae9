"""One step of TRL's GRPOTrainer on exported rows. It runs where torch is, and prints what happened as JSON.

python grpo_step.py MODEL ROWS OUT PATH...   (each PATH is searched for lawbench_core and what it needs)
"""

import json
import sys


def main(model, rows, out, *paths):
    from datasets import load_dataset
    from trl import GRPOConfig, GRPOTrainer

    sys.path += paths  # last, so that the trainer keeps its own versions
    from lawbench_core.env import trl_reward

    config = GRPOConfig(
        output_dir=out,
        max_steps=1,
        per_device_train_batch_size=2,
        num_generations=2,
        max_completion_length=8,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        report_to="none",
    )
    data = load_dataset("json", data_files=rows, split="train", cache_dir=out)
    trainer = GRPOTrainer(model=model, reward_funcs=trl_reward, args=config, train_dataset=data)
    trainer.train()
    print(json.dumps({"steps": trainer.state.global_step, "log": trainer.state.log_history[0]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
