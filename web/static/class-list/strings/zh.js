export default {
  'classlist.paste': '粘贴名单',
  'classlist.paste.hint': '每行一个姓名，或直接从表格复制。',
  'classlist.file': '或选择文件',
  'classlist.read': '读取名单',
  'classlist.back': '返回',
};
