export default {
  'about.contact': '联系方式',
  'about.rules': '站规与隐私',
  'about.none': '站长没有提供站规或联系方式。',
};
