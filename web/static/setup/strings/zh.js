export default {
  'clock.none': '不计时',
  'clock.days': '每步 {count} 天',
  'clock.minutes': '{count} 分钟',
  'clock.seconds': '{count} 秒',
  'rule.start': '从指定局面开始',
  'rule.fair': '公平开局',
};
