<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.pos.PosFeatureExtractor</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>PosFeatureExtractor</name>
    <description>Measures how much of each group of parts of speech is aligned (Rudzewitz 2015, formulas 2 to 6).

The features have names such as pos.local.nominal.answer. A share of zero tokens is 0.</description>
    <configurationParameters>
      <configurationParameter>
        <name>groups</name>
        <description>Any of coarse (four groups, with the feature prefix pos), stts (the 11 main classes; stts), universal (upos) and tags (every STTS or Penn tag; tag). Or custom groups, as in 'names:NE,verbs:VV* AUX' (pos).</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>variants</name>
        <description>The denominator for a group's aligned tokens: local, its new tokens; semi_global, all aligned tokens; global, all new tokens. interpolated is the product of the three, and linear their mean.</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>decimals</name>
        <description>The number of decimals. Metrics that treat a value as a symbol cannot learn from a unique value.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>groups</name>
        <value>
          <array>
            <string>stts</string>
          </array>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>variants</name>
        <value>
          <array>
            <string>global</string>
          </array>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>decimals</name>
        <value>
          <integer>2</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.alignment"/>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.weighting"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Target</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <type>cas_pipeline.type.TokenAlignment</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.PosFeatures</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
