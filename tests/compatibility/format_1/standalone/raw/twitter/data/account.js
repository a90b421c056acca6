window.YTD.account.part0 = [
  {
    "account": {
      "username": "vaultgraph_sample",
      "accountId": "9000000000000000100",
      "accountDisplayName": "Vaultgraph Sample Group"
    }
  }
]
