lanesmith_unit_test(campaign SOURCES CampaignTest.cpp LINK lanesmith_campaign)
lanesmith_use_mlir_headers(campaign_test)

if(TARGET lanesmith-guided)
  add_subdirectory(guided)
endif()
