export default {
  'unrated.own': '与自己的机器人对局，或同一主人的两个机器人对局，不改变等级分。',
  'unrated.unplayed': '有一方从未走子的对局不改变等级分。',
};
