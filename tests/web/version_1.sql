-- A database as schema version 1 wrote it. Every later release must open it: never edit this.
PRAGMA application_id = 1129477484;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE ledger (
        entry INTEGER PRIMARY KEY, player TEXT NOT NULL, game TEXT NOT NULL, kind TEXT NOT NULL,
        amount TEXT NOT NULL);
INSERT INTO "ledger" VALUES(1,'3138bb9bc78df27c473ecfd1410f7bd45ebac1f59cf3ff9cfe4db77aab7aedd3','golden','round','-1000');
INSERT INTO "ledger" VALUES(2,'3138bb9bc78df27c473ecfd1410f7bd45ebac1f59cf3ff9cfe4db77aab7aedd3','golden','reset','1000');
INSERT INTO "ledger" VALUES(3,'3138bb9bc78df27c473ecfd1410f7bd45ebac1f59cf3ff9cfe4db77aab7aedd3','golden','round','15/2');
CREATE TABLE players (player TEXT PRIMARY KEY, balance TEXT NOT NULL);
INSERT INTO "players" VALUES('3138bb9bc78df27c473ecfd1410f7bd45ebac1f59cf3ff9cfe4db77aab7aedd3','1965/2');
CREATE TABLE tables (
        player TEXT NOT NULL, game TEXT NOT NULL, turn INTEGER NOT NULL, staked TEXT NOT NULL,
        save TEXT, PRIMARY KEY (player, game));
INSERT INTO "tables" VALUES('3138bb9bc78df27c473ecfd1410f7bd45ebac1f59cf3ff9cfe4db77aab7aedd3','golden',7,'25','{"format": 1, "rules": {"game": "golden", "plugins": [{"name": "Golden", "parameters": {}, "version": null}]}, "table": {"shoe": {"cards": "TS 7S 6S KS TH 7H 9H KH 5S 7D 4S KD 2S 9S 4D JD QS 2D TC 9C 6H 4H 3D 8S 8C AC 8D JC AS 5C AH 7C 8H 5H KC QD 3C 2C AD 2H 4C 9D 3S 5D 3H 6C QC JH JS QH TD 6D", "position": 8, "key": "YlgCO|1|vJooj$j|5`s+N3EplqAwjuz#dZFw})Fx", "shuffles": 2, "spent": false}, "min_bet": null, "max_bet": null, "round": {"bets": ["25"], "actions": ["hit"], "void": false, "outline": "13 cards out; net None; legal hit stand"}}, "checksum": "940d204b4ba595140069fbfee1f8cef94194fcf4aac8f7ed88f8a31b12f12e0b"}');
COMMIT;
