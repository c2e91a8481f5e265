/** Keys that their issuer's prefix and length give away. Each pattern is linear: none can restart inside itself. */
export const KEY_FORMATS: Record<string, RegExp> = {
  "Anthropic key": /sk-ant-[a-z]+\d\d-[\w-]{20,}/,
  "OpenAI key": /sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{48}(?![A-Za-z0-9]))/,
  "OpenRouter key": /sk-or-v1-[a-f0-9]{64}/,
  "GitHub token": /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}/,
  "GitLab token":
    /gl(?:pat|dt|rt|ptt|oas|cbt|ft|ffct|imt|agent|soat)-[\w-]{20,}(?:\.\w{2}\.\w{9})?|GR1348941[\w-]{20}/,
  "AWS access key": /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
  "Google key": /AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,}/,
  "Slack token": /x(?:ox[abeprs]|app)-\d+-[A-Za-z0-9-]{10,}/,
  "Slack webhook": /hooks\.slack\.com\/(?:services|workflows|triggers)\/[A-Za-z0-9/]{40,}/,
  "Stripe key": /[sr]k_(?:live|prod)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{32,}/,
  "Stripe test key": /[sr]k_test_[A-Za-z0-9]{20,}/,
  "npm token": /npm_[A-Za-z0-9]{36}(?![A-Za-z0-9])/,
  "PyPI token": /pypi-AgE[\w-]{50,}/,
  "Hugging Face token": /(?:hf|api_org)_[A-Za-z]{34}(?![A-Za-z0-9])/,
  "SendGrid key": /SG\.[\w-]{22}\.[\w-]{43}/,
  "Shopify token": /shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}/,
  "DigitalOcean token": /do[opr]_v1_[a-f0-9]{64}/,
  "Docker token": /dckr_pat_[\w-]{27,}/,
  "Databricks token": /dapi[a-f0-9]{32}/,
  "Linear key": /lin_api_[A-Za-z0-9]{40}/,
  "Groq key": /gsk_[A-Za-z0-9]{52}/,
  "Vault token": /hv[sb]\.[\w-]{90,}/,
  "age key": /AGE-SECRET-KEY-1[A-Z0-9]{58}/,
  "1Password key": /ops_eyJ[\w+/]{250,}={0,2}|A3-[A-Z0-9]{6}-[A-Z0-9-]{11,12}(?:-[A-Z0-9]{5}){3}/,
  "Airtable token": /pat[A-Za-z0-9]{14}\.[a-f0-9]{64}/,
  "Alibaba key": /LTAI[A-Za-z0-9]{20}(?![A-Za-z0-9])/,
  "Artifactory key": /AKCp[A-Za-z0-9]{69}|cmVmdGtu[A-Za-z0-9]{56}/,
  "Atlassian token": /AT[AC]TT3x[\w=-]{100,}/,
  "Azure DevOps token": /[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{26}/,
  "Azure client secret": /[\w~.]{3}\dQ~[\w~.-]{31,34}/,
  "Bedrock key": /(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/]{109,}={0,2}/,
  "Brevo key": /x(?:key|smtp)sib-[a-f0-9]{64}-[A-Za-z0-9]{16}/,
  "Clojars token": /CLOJARS_[a-z0-9]{60}/,
  "Discord webhook": /discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{60,}/,
  "Django key": /django-insecure-[^\s"'`\\]{40,}/,
  "Doppler token": /dp\.(?:pt|ct|sa|scim|audit|st(?:\.[\w-]{2,35})?)\.[A-Za-z0-9]{40,}/,
  "Dynatrace token": /dt0[a-z]\d\d\.[A-Z0-9]{24}\.[A-Z0-9]{64}/,
  "Facebook token": /EAA[MC][A-Za-z0-9]{100,}(?![A-Za-z0-9+/=])/,
  "Figma token": /figd_[\w-]{38,}/,
  "Fly.io token": /fo1_[\w-]{43}|fm(?:1[ar]|2)_[A-Za-z0-9+/]{100,}={0,2}/,
  "Grafana token":
    /glc_[A-Za-z0-9+/]{32,}={0,2}|glsa_[A-Za-z0-9]{32}_[a-f0-9]{8}|eyJrIjoi[A-Za-z0-9]{60,}={0,2}/,
  "Heroku key": /HRKU-[\w-]{36,}/,
  "Mailchimp key": /[a-f0-9]{32}-us\d{1,2}(?![\w-])/,
  "New Relic key": /NR(?:AK|AA|II|IQ|RA)-[\w-]{27,}/,
  "Notion token": /ntn_\d{11}[A-Za-z0-9]{35}/,
  "NuGet key": /oy2[a-z0-9]{43}(?![A-Za-z0-9])/,
  "OpenShift token": /sha256~[\w-]{43}/,
  "Perplexity key": /pplx-[A-Za-z0-9]{48}/,
  "PlanetScale token": /pscale_(?:tkn|oauth|pw)_[\w=.-]{32,}/,
  "Postman key": /PMAK-[a-f0-9]{24}-[a-f0-9]{34}/,
  "Pulumi token": /pul-[a-f0-9]{40}/,
  "RubyGems key": /rubygems_[a-f0-9]{48}/,
  "Salesforce token": /00D[A-Za-z0-9]{12}![\w.]{80,}/,
  "Sentry token": /sntry[ua]_[a-f0-9]{64}|sntrys_eyJ[\w+/=]{60,}/,
  "SonarQube token": /sq[uap]_[a-f0-9]{40}/,
  "Sourcegraph token": /sgp_(?:[a-f0-9]{16}_|local_)?[a-f0-9]{40}/,
  "Square token": /sq0(?:atp|csp)-[\w-]{22,}/,
  "Supabase key": /sbp_[a-f0-9]{40}|sb_secret_[\w-]{30,}/,
  "Tailscale key": /tskey-[a-z]+-[A-Za-z0-9]{10,}-[A-Za-z0-9]{20,}/,
  "Teams webhook": /(?:webhook|outlook)\.office\.com\/webhook(?:b2)?\/[\w@/-]{100,}/,
  "Telegram token": /\d{8,10}:AA[\w-]{32,33}/,
  "Terraform token": /[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}/,
  "xAI key": /xai-[A-Za-z0-9]{70,}/,
  // A whole PEM file in base64, as Kubernetes keeps it.
  "encoded private key":
    /LS0tLS1CRUdJTi[A-Za-z0-9]{0,16}(?:UFJJVkFURS|BSSVZBVEUg|QUklWQVRFI)[A-Za-z0-9+/]{60,}={0,2}/,
  "JSON Web Token": /(?<![_-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/,
};

/** Secrets that only their surroundings give away. The group is the secret, and it ends the match. */
export const CONTEXT_FORMATS: Record<string, RegExp> = {
  "AWS secret key": /secret_?access_?key["']?[ \t]{0,9}[:=][ \t]{0,9}["']?([a-z0-9/+]{40})(?![a-z0-9/+])/i,
  "Azure key": /(?:Account|SharedAccess)Key=([a-z0-9/+]{40,}={0,2})/i,
  "URL password": /:\/\/[^\s:@/"'`]{0,100}:([^\s/"'`]{6,200})(?=@)/,
  "URL token": /:\/\/(\w{20,200})(?=(?::[\w-]{0,20})?@)/,
  // Conda's channels and blockchain nodes take their key as the first part of the path.
  "URL key": /:\/\/[\w.-]{1,100}\/(?:t|v\d)\/([\w-]{24,100})(?![\w.-])/,
  "curlrc password": /^(?:proxy-)?user ?= ?"?[^\s:"]{1,100}:([^\s"]{6,200})/m,
  "URL signature": /[?&](?:sig|(?:x-amz-|x-goog-)?signature)=([\w%+/-]{30,}=*)/i,
  "curl password":
    /\bcurl\s(?:[^\n]|(?<=\\)\n){0,300}?(?<=\s)(?:-u|--user)[ =]?["']?[^\s:"']{0,100}:([^\s"'`]{6,200})/,
  "command-line password":
    /\b(?:mysql\w{0,5}|mariadb|sshpass|docker login)\b[^\n]{0,200}? -p ?["']?([^\s"'`]{6,200})/,
  "database password":
    /(?:\bidentified by '|\brequirepass |\bredis-cli\b[^\n]{0,200}? -a )([^\s"'`]{6,200})/i,
  "session cookie": /\bcookie: (?:[^\n]{0,300}?; )?[\w.-]{0,40}(?:sess|sid)\w{0,20}=([\w%.+/-]{16,}=*)/i,
  "netrc password": /\blogin\s{1,9}\S{1,100}\s{1,9}password[ \t]{1,9}(\S{6,200})/,
  "authorization header":
    /(?:authorization\\?["']?\]?[ \t]?(?:=>|[:=,])[ \t]?\\?["']?(?:[\w-]{3,20} )?|\bbearer:? )([\w.~+/-]{16,}=*)/i,
  // Most issuers write their tokens as a short prefix and a long random part.
  "prefixed token":
    /(?:(?<![\w+/\\-])|(?<=\\[nrt]))(?!pk_|cs_)((?!sha\d)(?:[a-z0-9]{2,12}[_-]){1,3}(?=[a-z0-9]{0,20}[A-Z])[A-Za-z0-9]{28,200}|(?:sk|key)-[A-Za-z0-9]{32,200})(?![\w+/=-])/,
};

/** These turn up in honest tests and samples all the time: they are hidden, but stop no commit. */
export const OFTEN_HARMLESS = [
  "Stripe test key",
  "JSON Web Token",
  "Django key",
  "URL token",
  "URL key",
  "curlrc password",
  "URL signature",
  "curl password",
  "command-line password",
  "database password",
  "session cookie",
  "netrc password",
  "authorization header",
  "prefixed token",
  "assigned secret",
  "part of a key",
];

/** No key is shorter, and none holds a space. */
const LONG_WORD = /[!-~]{17,}/g;

export type WordSearch = (pattern: RegExp) => RegExpExecArray[];

/** A search with global patterns for keys. It tries them only on long words, which are a small part of most text. */
export function longWordSearch(text: string): WordSearch {
  const words = [...text.matchAll(LONG_WORD)];
  return (pattern) => {
    const matches: RegExpExecArray[] = [];
    for (const { 0: word, index } of words) {
      // matchAll would copy the pattern for each word.
      for (let match = pattern.exec(word); match; match = pattern.exec(word)) {
        match.index += index;
        matches.push(match);
      }
    }
    return matches;
  };
}
