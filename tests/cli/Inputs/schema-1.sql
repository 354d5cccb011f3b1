-- A database of schema 1, with one finding.
PRAGMA application_id = 1279348293; PRAGMA user_version = 1;
CREATE TABLE campaigns (
  id INTEGER PRIMARY KEY,
  started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
  seed TEXT NOT NULL,
  target TEXT NOT NULL, generator TEXT NOT NULL, placement TEXT NOT NULL,
  version TEXT NOT NULL, ptxas TEXT NOT NULL, gpu TEXT NOT NULL);
CREATE TABLE verdicts (
  campaign INTEGER NOT NULL REFERENCES campaigns, verdict TEXT NOT NULL, programs INTEGER NOT NULL,
  PRIMARY KEY (campaign, verdict));
CREATE TABLE findings (
  id INTEGER PRIMARY KEY, target TEXT NOT NULL, title TEXT NOT NULL, UNIQUE (target, title));
CREATE TABLE hits (
  campaign INTEGER NOT NULL REFERENCES campaigns, program INTEGER NOT NULL,
  finding INTEGER NOT NULL REFERENCES findings, verdict TEXT NOT NULL,
  PRIMARY KEY (campaign, program));
CREATE INDEX hits_by_finding ON hits (finding, campaign);
CREATE TABLE cases (
  id INTEGER PRIMARY KEY, finding INTEGER NOT NULL REFERENCES findings,
  campaign INTEGER NOT NULL REFERENCES campaigns, program INTEGER NOT NULL, verdict TEXT NOT NULL,
  original TEXT NOT NULL, reduced TEXT NOT NULL, evidence TEXT NOT NULL, ptx TEXT NOT NULL,
  ops INTEGER NOT NULL, calls INTEGER NOT NULL);
CREATE INDEX cases_by_finding ON cases (finding, ops);
INSERT INTO campaigns VALUES (1, '2026-12-01T02:00:00Z', '1',
  '--target reference --inject adjacent-lane-bits', '--arch sm_90', '--on sim', '0.1.0', '', '');
INSERT INTO verdicts VALUES (1, 'pass', 20), (1, 'wrong-result', 3);
INSERT INTO findings VALUES (7, '--target reference --inject adjacent-lane-bits',
  'wrong-result from reduce');
INSERT INTO hits VALUES (1, 2, 7, 'wrong-result'), (1, 5, 7, 'wrong-result'), (1, 9, 7, 'wrong-result');
INSERT INTO cases SELECT program, 7, 1, program, verdict, '$CASE', '$CASE', 'evidence', 'ptx', 8, 0
FROM hits WHERE program < 9;
