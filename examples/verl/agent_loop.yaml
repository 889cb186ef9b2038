- name: wordle
  _target_: wordle_lib.trainers.verl_loop.WordleAgentLoop
  words: wordle-v0
  max_reply_tokens: 512
