lanesmith_unit_test(campaign SOURCES CampaignTest.cpp LINK lanesmith_campaign)

if(TARGET lanesmith-guided)
  add_subdirectory(guided)
endif()
