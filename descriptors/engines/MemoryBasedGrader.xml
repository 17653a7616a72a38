<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.memory_based.MemoryBasedGrader</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>MemoryBasedGrader</name>
    <description>Classifies like TiMBL with each of seven metrics, and takes the majority (Meurers et al. 2011, section 4.1).

An empty answer is graded as incorrect, and is not used for training.</description>
    <configurationParameters>
      <configurationParameter>
        <name>use</name>
        <description>The features to grade by: their names, patterns such as stts.*, or types such as ComicFeatures.</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>metrics</name>
        <description>The metrics that vote: overlap, levenshtein, numeric, mvdm, jeffrey, dot, cosine.</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>k</name>
        <description>The number of nearest distances. All training rows at these distances are neighbours.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>use</name>
        <value>
          <array>
            <string>*</string>
          </array>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>metrics</name>
        <value>
          <array>
            <string>overlap</string>
            <string>levenshtein</string>
            <string>numeric</string>
            <string>mvdm</string>
            <string>jeffrey</string>
            <string>dot</string>
            <string>cosine</string>
          </array>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>k</name>
        <value>
          <integer>3</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.FeatureSet</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TargetGrade</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
