# @package _global_
# Generated logic problems, whose steps and trees can be checked exactly.
data:
  name: logic
