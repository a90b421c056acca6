window.YTD.tweets.part0 = [
  {
    "tweet": {
      "id_str": "9000000000000000004",
      "created_at": "Tue Apr 09 17:30:00 +0000 2024",
      "full_text": "Sample tip: tide tables know nothing about the weather. Air pressure 30 hPa below normal lifts the sea by about 30 cm, before the wind does anything. https://t.co/sample_002",
      "lang": "en",
      "entities": {
        "hashtags": [],
        "user_mentions": [],
        "urls": [
          {
            "url": "https://t.co/sample_002",
            "expanded_url": "https://doi.org/10.5555/tides.4"
          }
        ]
      }
    }
  },
  {
    "tweet": {
      "id_str": "9000000000000000003",
      "created_at": "Mon Mar 04 09:05:00 +0000 2024",
      "full_text": "To measure them at your own harbour you need a month of hourly readings. \"Least-Squares Harmonic Analysis of Short Tide Gauge Records\" shows how. 3/3",
      "lang": "en",
      "in_reply_to_status_id_str": "9000000000000000002",
      "in_reply_to_user_id_str": "9000000000000000100",
      "in_reply_to_screen_name": "vaultgraph_sample",
      "entities": {
        "hashtags": [],
        "user_mentions": [],
        "urls": []
      }
    }
  },
  {
    "tweet": {
      "id_str": "9000000000000000002",
      "created_at": "Mon Mar 04 09:02:00 +0000 2024",
      "full_text": "Two high waters fit into that day, 12 h 25 min apart. That wave is M2, the largest on most coasts. The others are here: https://t.co/sample_001 2/3",
      "lang": "en",
      "in_reply_to_status_id_str": "9000000000000000001",
      "in_reply_to_user_id_str": "9000000000000000100",
      "in_reply_to_screen_name": "vaultgraph_sample",
      "entities": {
        "hashtags": [],
        "user_mentions": [],
        "urls": [
          {
            "url": "https://t.co/sample_001",
            "expanded_url": "https://doi.org/10.5555/tides.1"
          }
        ]
      }
    }
  },
  {
    "tweet": {
      "id_str": "9000000000000000001",
      "created_at": "Mon Mar 04 09:00:00 +0000 2024",
      "full_text": "A sample thread on why high water comes about 50 minutes later each day. While the Earth turns once, the Moon moves on along its orbit, so a lunar day lasts 24 h 50 min. #tides 1/3",
      "lang": "en",
      "entities": {
        "hashtags": [
          {
            "text": "tides"
          }
        ],
        "user_mentions": [],
        "urls": []
      }
    }
  }
]
