declare module "nunjucks/browser/nunjucks.js" {
  import nunjucks from "nunjucks";
  export default nunjucks;
}
